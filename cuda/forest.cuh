// A union-find that many threads work on at once, in shared or in global memory. Roots are linked in an
// order that looks random, which keeps every tree shallow without compressing paths: in the nodes' own order,
// a tall shape would become one long chain. Node 0 always stays a root.
#pragma once

#include "kernel.cuh"

struct Forest {
    int *parents;

    static TW_DEVICE_CODE uint32_t rank(int node) {
        const uint32_t mixed = uint32_t(node) * 0x9E3779B1U;
        return (mixed ^ mixed >> 15) * 0x85EBCA6BU;
    }

    // Once the joins are done.
    TW_DEVICE_CODE int root(int node) const {
        for (int above = 0; node != 0 && (above = parents[node]) != node;)
            node = above;
        return node;
    }

    TW_DEVICE_CODE void join(int a, int b) const {
        const volatile int *current = parents;
        while (a != b) {
            // Both climb at once, so that their loads overlap.
            const int above_a = current[a], above_b = current[b];
            if (above_a == a && above_b == b) {
                const int under = rank(a) > rank(b) ? a : b;
                b ^= a ^ under;
                a = atomicCAS(parents + under, under, b);
                if (a == under)
                    return;
            } else {
                a = above_a;
                b = above_b;
            }
        }
    }
};
