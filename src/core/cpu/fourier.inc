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
    fourier f = {width, height, tw_max(width, height), {NULL, NULL}};
    f.roots.re = tw_take(work, (size_t)f.longer / 2, sizeof(double));
    f.roots.im = tw_take(work, (size_t)f.longer / 2, sizeof(double));
    for (int k = 0; !tw_is_sizing(work) && k < f.longer / 2; k++) {
        f.roots.re[k] = cos(-2 * acos(-1) * k / f.longer);
        f.roots.im[k] = sin(-2 * acos(-1) * k / f.longer);
    }
    return f;
}

TW_INLINE void butterflies(bool inverse, double *re, double *im, size_t apart, double root_re,
                           double root_im) {
    double *other_re = re + apart, *other_im = im + apart;
    TW_INDEPENDENT
    for (int i = 0; i < FOURIER_LANES; i++) {
        const double a_re = re[i], a_im = im[i];
        const double b_re = inverse ? other_re[i] * root_re + other_im[i] * root_im : other_re[i];
        const double b_im = inverse ? other_im[i] * root_re - other_re[i] * root_im : other_im[i];
        const double gap_re = a_re - b_re, gap_im = a_im - b_im;
        re[i] = a_re + b_re;
        im[i] = a_im + b_im;
        other_re[i] = inverse ? gap_re : gap_re * root_re - gap_im * root_im;
        other_im[i] = inverse ? gap_im : gap_re * root_im + gap_im * root_re;
    }
}

TW_INLINE void transform_columns(const fourier *f, bool inverse, complex_grid grid, int columns, int rows) {
    const size_t pitch = grid_pitch(columns);
    for (int x = 0; x < columns; x += FOURIER_LANES)
        for (int pass = 1; pass < rows; pass *= 2) {
            const int half = inverse ? pass : rows / 2 / pass, root_step = f->longer / 2 / half;
            for (int block = 0; block < rows; block += 2 * half)
                for (int k = 0; k < half; k++) {
                    const size_t first = (size_t)(block + k) * pitch + (size_t)x;
                    butterflies(inverse, grid.re + first, grid.im + first, (size_t)half * pitch,
                                f->roots.re[k * root_step], f->roots.im[k * root_step]);
                }
        }
}

static void transpose(const double *from, double *to, int columns, int rows) {
    for (int top = 0; top < rows; top += 8)
        for (int x = 0; x < columns; x++)
            for (int y = top; y < top + 8; y++)
                to[(size_t)x * grid_pitch(rows) + (size_t)y] =
                    from[(size_t)y * grid_pitch(columns) + (size_t)x];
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
