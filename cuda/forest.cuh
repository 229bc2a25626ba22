// A union-find that many threads work on at once, in shared or in global memory. A node's parent never has a
// higher number, so a set's root is its lowest node.
#pragma once

#include "kernel.cuh"

struct Forest {
    int *parents;

    TW_DEVICE_CODE int parent(int node) const { return static_cast<volatile int *>(parents)[node]; }

    // Halves the path as it goes; racing threads can only shorten it.
    TW_DEVICE_CODE int root(int node) const {
        for (int up = parent(node); up != node;) {
            const int above = parent(up);
            if (above != up)
                atomicMin(parents + node, above);
            node = up;
            up = above;
        }
        return node;
    }

    // Hangs the higher under the lower. If it had a parent already, that one is joined in its place.
    TW_DEVICE_CODE void join(int a, int b) const {
        for (a = root(a), b = root(b); a != b;) {
            const int high = max(a, b), low = min(a, b), before = atomicMin(parents + high, low);
            a = before == high ? low : root(before);
            b = low;
        }
    }
};
