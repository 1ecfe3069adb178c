#pragma once
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
inline int knob(const char* n, int d) { auto* v = getenv(n); return v ? atoi(v) : d; }
template <int N> struct KName { char s[N]; constexpr KName(const char (&a)[N]) { for (int i = 0; i < N; ++i) s[i] = a[i]; } };
template <KName S, int D> inline const int kKnob = knob(S.s, D);
#define K(n, d) kKnob<#n, d>
struct Stats { double v[32]{}; ~Stats() { if (!K(STATS, 0)) return;
  const char* n[] = {"map", "sure", "cand", "lit", "photo", "#drawn", "#slow", "#mix", "#lit", "#photo", "work","tile","base","coded","isphoto"};
  for (int i = 0; i < 15; ++i) fprintf(stderr, "%s=%.0f ", n[i], i < 5 || i > 10 ? v[i] / 8 : v[i] / 1000);
  fprintf(stderr, "\n"); } };
inline Stats gStats; inline int gPart;
#define PART(i) gPart = i
#define COUNT(i, n) gStats.v[i] += n
#define PRICE(p) if (K(STATS, 0)) gStats.v[gPart] -= std::log2(p)
