/* Which instruction sets this processor, and its operating system, can run. */
#ifndef SRCY_PROCESSOR_H
#define SRCY_PROCESSOR_H

enum { HAS_AVX2 = 1, HAS_AVX_VNNI = 2, HAS_AVX512 = 4, HAS_AVX512_VNNI = 8 };
enum { HAS_NEON = 16, HAS_NEON_DOT = 32, HAS_SSSE3 = 64 };

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define SRCY_X86 1

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define read_cpuid(out, leaf, subleaf) __cpuidex((int *) (out), leaf, subleaf)
#define saved_registers() ((unsigned) _xgetbv(0))
#else
#include <cpuid.h>
#define read_cpuid(out, leaf, subleaf) __cpuid_count(leaf, subleaf, out[0], out[1], out[2], out[3])
static inline unsigned saved_registers(void)
{
    unsigned low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static inline int processor_features(void)
{
    enum { EAX, EBX, ECX, EDX };
    const unsigned fma_xsave_avx = 1u << 12 | 1u << 27 | 1u << 28;
    const unsigned avx512_f_dq_bw = 1u << 16 | 1u << 17 | 1u << 30;
    unsigned basic[4], extended[4], more[4] = {0};
    int found;
    read_cpuid(basic, 1, 0);
    found = basic[ECX] & 1u << 9 ? HAS_SSSE3 : 0;
    read_cpuid(extended, 0, 0);
    if (extended[EAX] < 7) return found;
    read_cpuid(extended, 7, 0);
    if ((basic[ECX] & fma_xsave_avx) != fma_xsave_avx || (saved_registers() & 0x06) != 0x06
        || !(extended[EBX] & 1u << 5))
        return found;
    found |= HAS_AVX2;
    if (extended[EAX] >= 1) read_cpuid(more, 7, 1);
    if (more[EAX] & 1u << 4) found |= HAS_AVX_VNNI;
    if ((extended[EBX] & avx512_f_dq_bw) == avx512_f_dq_bw && (saved_registers() & 0xE0) == 0xE0)
        found |= HAS_AVX512 | (extended[ECX] & 1u << 11 ? HAS_AVX512_VNNI : 0);
    return found;
}

#elif defined(__aarch64__) || defined(_M_ARM64)
#define SRCY_NEON 1

#if defined(__linux__)
#include <sys/auxv.h>
static inline int processor_features(void)
{
    return HAS_NEON | (getauxval(AT_HWCAP) & 1 << 20 ? HAS_NEON_DOT : 0); /* HWCAP_ASIMDDP */
}
#elif defined(_WIN32)
/* Declared here, as <windows.h> would define hundreds of common names. */
__declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long feature);
static inline int processor_features(void)
{
    enum { ARM_V82_DP_INSTRUCTIONS = 43 };
    return HAS_NEON | (IsProcessorFeaturePresent(ARM_V82_DP_INSTRUCTIONS) ? HAS_NEON_DOT : 0);
}
#elif defined(__ARM_FEATURE_DOTPROD) /* every Apple processor */
static inline int processor_features(void) { return HAS_NEON | HAS_NEON_DOT; }
#else
static inline int processor_features(void) { return HAS_NEON; }
#endif

#else
static inline int processor_features(void) { return 0; }
#endif

#endif
