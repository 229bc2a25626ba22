/* The two-dimensional Fourier transform behind `match`. Butterflies run down the columns, so each works on a
 * run of neighbours at once. A spectrum is left transposed and in bit-reversed order, which multiplying two
 * of them does not mind and the inverse undoes. */

typedef struct complex_grid {
    double *re, *im;
} complex_grid;

typedef struct fourier {
    int width, height; /* powers of two, at least FOURIER_LANES */
    int longer;
    complex_grid roots; /* exp(-2 pi i k / longer), for half a turn */
} fourier;

enum { FOURIER_LANES = 16 };

/* Rows are padded so that those of one column do not all compete for one cache set. */
static size_t grid_pitch(int columns) {
    return (size_t)columns + 8;
}
static size_t grid_size(const fourier *f) {
    return grid_pitch(f->width) * grid_pitch(f->height);
}

static complex_grid take_grids(tw_work *work, const fourier *f, int count) {
    double *re = tw_take(work, grid_size(f) * (size_t)count, sizeof *re);
    return (complex_grid){re, tw_take(work, grid_size(f) * (size_t)count, sizeof *re)};
}

static complex_grid grid_at(const fourier *f, complex_grid grids, int index) {
    return (complex_grid){grids.re + grid_size(f) * (size_t)index, grids.im + grid_size(f) * (size_t)index};
}

static fourier take_fourier(tw_work *work, int width, int height) {
    fourier f = {width, height, tw_max(width, height), {nullptr, nullptr}};
    f.roots.re = tw_take(work, (size_t)f.longer / 2, sizeof(double));
    f.roots.im = tw_take(work, (size_t)f.longer / 2, sizeof(double));
    for (int k = 0; !tw_is_sizing(work) && k < f.longer / 2; k++) {
        f.roots.re[k] = cos(-2 * acos(-1) * k / f.longer);
        f.roots.im[k] = sin(-2 * acos(-1) * k / f.longer);
    }
    return f;
}

typedef struct complex_lanes {
    doubles re, im;
} complex_lanes;

TW_INLINE void butterfly(bool inverse, complex_lanes *a, complex_lanes *b, const fourier *f, int root) {
    const double root_re = f->roots.re[root], root_im = f->roots.im[root];
    const complex_lanes other =
        inverse ? (complex_lanes){b->re * root_re + b->im * root_im, b->im * root_re - b->re * root_im} : *b;
    const complex_lanes gap = {a->re - other.re, a->im - other.im};
    *a = (complex_lanes){a->re + other.re, a->im + other.im};
    *b = inverse ? gap
                 : (complex_lanes){gap.re * root_re - gap.im * root_im, gap.re * root_im + gap.im * root_re};
}

/* One pass of butterflies `near_by` rows apart, or with four `points` that and the one twice as far, while
 * the rows are in registers. */
TW_INLINE void fourier_pass(const fourier *f, bool inverse, int points, int near_by, complex_grid grid,
                            size_t pitch, int rows) {
    const fourier own = *f;
    const int root_step = f->longer / 2 / near_by;
    for (int block = 0; block < rows; block += points * near_by)
        for (int k = 0; k < near_by; k++)
            for (int x = 0; x < FOURIER_LANES; x += DOUBLE_LANES) {
                const size_t first = (size_t)(block + k) * pitch + (size_t)x, apart = (size_t)near_by * pitch;
                complex_lanes v[4];
                for (int i = 0; i < points; i++)
                    v[i] = (complex_lanes){load_doubles(grid.re + first + i * apart),
                                           load_doubles(grid.im + first + i * apart)};
                for (int i = 0; points == 4 && !inverse && i < 2; i++)
                    butterfly(inverse, &v[i], &v[i + 2], &own, (k + i * near_by) * (root_step / 2));
                for (int i = 0; i < points; i += 2)
                    butterfly(inverse, &v[i], &v[i + 1], &own, k * root_step);
                for (int i = 0; points == 4 && inverse && i < 2; i++)
                    butterfly(inverse, &v[i], &v[i + 2], &own, (k + i * near_by) * (root_step / 2));
                for (int i = 0; i < points; i++) {
                    store_doubles(grid.re + first + i * apart, v[i].re);
                    store_doubles(grid.im + first + i * apart, v[i].im);
                }
            }
}

TW_INLINE void transform_columns(const fourier *f, bool inverse, complex_grid grid, int columns, int rows) {
    const size_t pitch = grid_pitch(columns);
    /* With an odd number of passes, that between neighbours goes alone. */
    const int nearest = rows & 0x55555555 ? 1 : 2;
    for (int x = 0; x < columns; x += FOURIER_LANES) {
        const complex_grid strip = {grid.re + x, grid.im + x};
        if (inverse && nearest == 2)
            fourier_pass(f, inverse, 2, 1, strip, pitch, rows);
        for (int span = nearest; span < rows; span *= 4)
            fourier_pass(f, inverse, 4, inverse ? span : rows / 4 / (span / nearest), strip, pitch, rows);
        if (!inverse && nearest == 2)
            fourier_pass(f, inverse, 2, 1, strip, pitch, rows);
    }
}

static void transpose(const double *from, double *to, int columns, int rows) {
    for (int x = 0; x < columns; x += 8) {
        char *out[8];
        for (int k = 0; k < 8; k++)
            out[k] = (char *)(to + (size_t)(x + k) * grid_pitch(rows));
        transpose_pixels((const char *)(from + x), (ptrdiff_t)(sizeof *from * grid_pitch(columns)),
                         sizeof *from, out, rows, 8);
    }
}

/* Spoils `from`. The inverse leaves its result width * height times too large. */
TW_INLINE void transform(const fourier *f, bool inverse, complex_grid from, complex_grid to) {
    const int columns = inverse ? f->height : f->width, rows = inverse ? f->width : f->height;
    transform_columns(f, inverse, from, columns, rows);
    transpose(from.re, to.re, columns, rows);
    transpose(from.im, to.im, columns, rows);
    transform_columns(f, inverse, to, rows, columns);
}

static void to_spectrum(const fourier *f, complex_grid pixels, complex_grid spectrum) {
    transform(f, false, pixels, spectrum);
}
static void from_spectrum(const fourier *f, complex_grid spectrum, complex_grid pixels) {
    transform(f, true, spectrum, pixels);
}

/* Adds a times the conjugate of b to `sum`, or starts it. */
static void add_correlation(const fourier *f, complex_grid a, complex_grid b, bool starts, complex_grid sum) {
    for (int row = 0; row < f->width; row++) {
        const size_t first = (size_t)row * grid_pitch(f->height), end = first + (size_t)f->height;
        TW_INDEPENDENT
        for (size_t i = first; i < end; i++) {
            sum.re[i] = (starts ? 0 : sum.re[i]) + (a.re[i] * b.re[i] + a.im[i] * b.im[i]);
            sum.im[i] = (starts ? 0 : sum.im[i]) + (a.im[i] * b.re[i] - a.re[i] * b.im[i]);
        }
    }
}
