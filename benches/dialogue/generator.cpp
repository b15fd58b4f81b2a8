#include <cstdio>
#include <cstdlib>
#include <random>

int main(int, char **arguments) {
    std::mt19937 random(std::atoi(arguments[1]));
    int n = 1 + random() % 1000;
    std::printf("%d %d\n", n, int(1 + random() % n));
}
