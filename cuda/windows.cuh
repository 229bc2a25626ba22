// Sums and extremes of sliding windows along one line.
#pragma once

#include "kernel.cuh"

template <typename T, int count>
struct Lanes {
    T lanes[count];
};

// Stands for the coarse folds where there are none.
struct NoCoarse {};

template <class At>
struct Coarse {
    bool present;
    At at; // at(j) folds the `run` values from the first window's (run - 1 + j * run)th
};

// Van Herk's method: out[i] folds at(i) to at(i + size - 1). The windows share their middle, so each costs
// two folds more. Nothing is subtracted, so a NaN stays within its windows. `size` is at least `run`.
template <int run, typename T, class Fold, class At, class Runs>
TW_DEVICE_CODE void fold_long_windows(int size, Fold fold, At at, Runs coarse, T (&out)[run]) {
    TW_UNROLL
    for (int i = 0; i < run; i++)
        out[i] = at(i);
    int k = run;
    if constexpr (!std::is_same_v<Runs, NoCoarse>)
        if (coarse.present) {
#pragma unroll 4
            for (int j = 0; (j + 2) * run - 1 <= size; j++, k = (j + 1) * run - 1)
                out[run - 1] = j ? fold(out[run - 1], coarse.at(j)) : coarse.at(0);
        }
#pragma unroll 8
    for (; k < size; k++)
        out[run - 1] = fold(out[run - 1], at(k));
    TW_UNROLL
    for (int i = run - 2; i >= 0; i--)
        out[i] = fold(out[i], out[i + 1]);
    T head = at(size);
    TW_UNROLL
    for (int i = 1; i < run; i++) {
        head = i > 1 ? fold(head, at(size + i - 1)) : head;
        out[i] = fold(out[i], head);
    }
}

// The same for any size.
template <int run, typename T, class Fold, class At, class Runs>
TW_DEVICE_CODE void fold_windows(int size, Fold fold, At at, Runs coarse, T (&out)[run]) {
    if (size >= run)
        return fold_long_windows(size, fold, at, coarse, out);
    // The values slide through registers, so that each is fetched once.
    T values[run];
    TW_UNROLL
    for (int i = 0; i < run; i++)
        out[i] = values[i] = at(i);
#pragma unroll 2
    for (int k = 1; k < size; k++)
        TW_UNROLL
    for (int i = 0; i < run; i++) {
        values[i] = i + 1 < run ? values[i + 1] : at(i + k);
        out[i] = fold(out[i], values[i]);
    }
}
