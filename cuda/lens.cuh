// Positions for a lens without skew or a divisor, in less than half of tw_lens_position's arithmetic: its
// terms regrouped by column, with fused multiply-adds. That moves a position by far less than `doubt`, so it
// rounds the same way unless it lies that near a tie. There the caller must use tw_lens_position.
#pragma once

#include "kernel.cuh"
#include "ops/geometry.h"

#include <bit>

class LensEstimate {
public:
    LensEstimate(const tw_warp_args &lens, int width, int height)
        : du(lens.m[0]), u0(lens.m[2]), dv(lens.m[4]), v0(lens.m[5]), k{lens.k[0], lens.k[1], lens.k[2]},
          across(lens.fx, lens.cx, lens.p[0], lens.p[1]), down(lens.fy, lens.cy, lens.p[1], lens.p[0]) {
        const double u = std::max(std::abs(u0), std::abs(du * width + u0)),
                     v = std::max(std::abs(v0), std::abs(dv * height + v0)), r2 = u * u + v * v;
        const double sizes[3] = {std::abs(k[0]), std::abs(k[1]), std::abs(k[2])},
                     radial = tw_lens_polynomial(sizes, r2);
        const bool is_plain = lens.m[1] == 0 && !tw_lens_is_rational(&lens);
        is_usable = is_plain && across.fits(u, r2, radial) && down.fits(v, r2, radial);
    }

    // Of `count` pixels down from (x, y). False if it cannot vouch for them all.
    template <int count>
    TW_DEVICE_CODE bool locate(double x, double y, tw_position (&positions)[count]) const {
        if (!is_usable)
            return false;
        const double u = fma(du, x, u0), top = fma(dv, y, v0), u2 = u * u;
        const double x_by_radial = across.focal * u, x_by_v = across.by_cross * u,
                     x_rest = fma(across.by_square, u2, across.origin), y_by_v = down.by_cross * u;
        uint32_t least_fraction = UINT32_MAX;
        TW_UNROLL
        for (int i = 0; i < count; i++) {
            const double v = i ? fma(dv, double(i), top) : top, r2 = fma(v, v, u2);
            const double radial = fma(fma(fma(k[2], r2, k[1]), r2, k[0]), r2, 1.0);
            const double at_x = fma(x_by_radial, radial, fma(x_by_v, v, fma(across.by_r2, r2, x_rest)));
            const double at_y = fma(v, fma(down.focal, radial, fma(down.by_square, v, y_by_v)),
                                    fma(down.by_r2, r2, down.origin));
            positions[i] = {__double2hiint(at_x) - offset_word, __double2hiint(at_y) - offset_word};
            least_fraction =
                min(least_fraction, min(uint32_t(__double2loint(at_x)), uint32_t(__double2loint(at_y))));
        }
        return least_fraction > uint32_t(2 * doubt * 0x1p32);
    }

private:
    // In 32nds of a pixel. A rounding of terms below `reach` errs by at most 2^-33, and all of them together,
    // in either form, by under 2^-26.
    static constexpr double reach = 0x1p19, doubt = 0x1p-20;
    // With this added, a double's high word counts whole 32nds and its low word is their fraction.
    static constexpr double offset = 3 * reach;
    static constexpr int offset_word = std::bit_cast<uint64_t>(offset) >> 32;

    // The factors of tw_lens_distort's terms, scaled as by tw_lens_32nds.
    struct Axis {
        double focal, by_cross, by_r2, by_square, origin;

        Axis(double pixels, double centre, double own_p, double other_p)
            : focal(32 * pixels), by_cross(2 * focal * own_p), by_r2(focal * other_p), by_square(2 * by_r2),
              origin(32 * centre + (offset + 0.5 + doubt)) {}

        // From the largest size that each value takes in the frame.
        bool fits(double ideal, double r2, double radial) const {
            return std::abs(focal) * ideal * radial + (std::abs(by_cross) + 3 * std::abs(by_r2)) * r2 +
                       std::abs(origin - offset) <
                   reach;
        }
    };

    double du, u0, dv, v0, k[3]; // (u, v) is the ideal camera's point
    Axis across, down;
    bool is_usable;
};
