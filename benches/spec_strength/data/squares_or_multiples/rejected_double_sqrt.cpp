#include <cmath>
#include <cstdio>
long long root(long long x) {
    return std::sqrt((double)x);
}
int main() {
    long long l, r, k;
    scanf("%lld %lld %lld", &l, &r, &k);
    long long step = 1, rest = k;
    for (long long p = 2; p * p <= rest; p++)
        for (int e = 0; rest % p == 0; e++) {
            rest /= p;
            if (e % 2 == 0) step *= p;
        }
    step *= rest;
    auto upto = [&](long long x) { return x / k + root(x) - root(x) / step; };
    printf("%lld\n", upto(r) - upto(l - 1));
}
