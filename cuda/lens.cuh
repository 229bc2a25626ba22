// Positions for a lens without skew, in about half of tw_lens_position's arithmetic: its terms regrouped by
// column, with fused multiply-adds. That moves a position by far less than `doubt`, so it rounds the same way
// unless it lies that near a tie. There the caller must use tw_lens_position.
#pragma once

#include "kernel.cuh"
#include "ops/geometry.h"

#include <bit>

class LensEstimate {
public:
    LensEstimate(const tw_warp_args &lens, int width, int height)
        : du(lens.m[0]), u0(lens.m[2]), dv(lens.m[4]), v0(lens.m[5]), numerator(lens.k), divisor(lens.k + 3),
          across(lens.fx, lens.cx, lens.p[0], lens.p[1]), down(lens.fy, lens.cy, lens.p[1], lens.p[0]),
          is_rational(tw_lens_is_rational(&lens)) {
        const double u = std::max(std::abs(u0), std::abs(du * width + u0)),
                     v = std::max(std::abs(v0), std::abs(dv * height + v0)), r2 = u * u + v * v;
        const Radial radial = radial_up_to(r2);
        is_usable = lens.m[1] == 0 && across.fits(u, r2, radial) && down.fits(v, r2, radial);
    }

    // Of `count` pixels down from (x, y). False if it cannot vouch for them all.
    template <int count>
    TW_DEVICE_CODE bool locate(double x, double y, tw_position (&positions)[count]) const {
        if (!is_usable)
            return false;
        return is_rational ? estimate<true>(x, y, positions) : estimate<false>(x, y, positions);
    }

private:
    template <bool divides, int count>
    TW_DEVICE_CODE bool estimate(double x, double y, tw_position (&positions)[count]) const {
        const double u = fma(du, x, u0), top = fma(dv, y, v0), u2 = u * u;
        const double x_by_radial = across.focal * u, x_by_v = across.by_cross * u,
                     x_rest = fma(across.by_square, u2, across.origin), y_by_v = down.by_cross * u;
        uint32_t least_fraction = UINT32_MAX;
        TW_UNROLL
        for (int i = 0; i < count; i++) {
            const double v = i ? fma(dv, double(i), top) : top, r2 = fma(v, v, u2);
            const double radial = divides ? quotient(numerator(r2), divisor(r2)) : numerator(r2);
            const double at_x = fma(x_by_radial, radial, fma(x_by_v, v, fma(across.by_r2, r2, x_rest)));
            const double at_y = fma(v, fma(down.focal, radial, fma(down.by_square, v, y_by_v)),
                                    fma(down.by_r2, r2, down.origin));
            positions[i] = {__double2hiint(at_x) - offset_word, __double2hiint(at_y) - offset_word};
            least_fraction =
                min(least_fraction, min(uint32_t(__double2loint(at_x)), uint32_t(__double2loint(at_y))));
        }
        return least_fraction > uint32_t(2 * doubt * 0x1p32);
    }

    // Within a few roundings: the seed has about 20 bits, and its error is cubed.
    static TW_DEVICE_CODE double quotient(double dividend, double by) {
        double seed;
        asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(by));
        const double error = fma(-by, seed, 1.0), rough = dividend * seed;
        return fma(rough, fma(error, error, error), rough);
    }

    // In 32nds of a pixel. Positions lie within `reach`, and the terms that cancel in them below
    // `largest_term`. A rounding of one errs by at most 2^-30, and all of both forms together by under 2^-22.
    static constexpr double reach = 0x1p19, largest_term = 0x1p23, doubt = 0x1p-20;
    // With this added, a double's high word counts whole 32nds and its low word is their fraction.
    static constexpr double offset = 3 * reach;
    static constexpr int offset_word = std::bit_cast<uint64_t>(offset) >> 32;

    struct Polynomial {
        double k[3];

        explicit Polynomial(const double *factors) : k{factors[0], factors[1], factors[2]} {}

        TW_DEVICE_CODE double operator()(double r2) const {
            return fma(fma(fma(k[2], r2, k[1]), r2, k[0]), r2, 1.0);
        }

        double sum_of_sizes(double r2) const {
            const double sizes[3] = {std::abs(k[0]), std::abs(k[1]), std::abs(k[2])};
            return tw_lens_polynomial(sizes, r2);
        }

        // How far it can stray, between 0 and r2, from a chord of that width.
        double bulge(double r2, double width) const {
            return (2 * std::abs(k[1]) + 6 * std::abs(k[2]) * r2) * width * width / 8;
        }
    };

    // Bounds on the ratio of the polynomials, and on the terms that make it up.
    struct Radial {
        double size, terms;
    };

    // Calibrated polynomials have large terms that cancel, so their values are bounded piece by piece.
    Radial radial_up_to(double r2) const {
        constexpr int pieces = 32;
        const double width = r2 / pieces, above = numerator.bulge(r2, width),
                     below = divisor.bulge(r2, width);
        double size = 0, least_divisor = 1;
        for (int piece = 0; piece < pieces; piece++) {
            const double from = piece * width, to = from + width;
            const double most = above + std::max(std::abs(tw_lens_polynomial(numerator.k, from)),
                                                 std::abs(tw_lens_polynomial(numerator.k, to)));
            const double least =
                std::min(tw_lens_polynomial(divisor.k, from), tw_lens_polynomial(divisor.k, to)) - below;
            if (!(least > 0))
                return {INFINITY, INFINITY};
            size = std::max(size, most / least);
            least_divisor = std::min(least_divisor, least);
        }
        return {size, (numerator.sum_of_sizes(r2) + size * divisor.sum_of_sizes(r2)) / least_divisor};
    }

    // The factors of tw_lens_distort's terms, scaled as by tw_lens_32nds.
    struct Axis {
        double focal, by_cross, by_r2, by_square, origin;

        Axis(double pixels, double centre, double own_p, double other_p)
            : focal(32 * pixels), by_cross(2 * focal * own_p), by_r2(focal * other_p), by_square(2 * by_r2),
              origin(32 * centre + (offset + 0.5 + doubt)) {}

        // From the largest size that each value takes in the frame.
        bool fits(double ideal, double r2, Radial radial) const {
            const double by_radial = std::abs(focal) * ideal,
                         rest = (std::abs(by_cross) + 3 * std::abs(by_r2)) * r2 + std::abs(origin - offset);
            return by_radial * radial.size + rest < reach && by_radial * radial.terms < largest_term;
        }
    };

    double du, u0, dv, v0; // (u, v) is the ideal camera's point
    Polynomial numerator, divisor;
    Axis across, down;
    bool is_rational, is_usable;
};
