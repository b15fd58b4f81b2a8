// Right, and fast on random numbers.
#include <iostream>
#include <unordered_map>

int main() {
    int count = 0;
    std::cin >> count;
    std::unordered_map<int, int> seen;
    long long pairs = 0;
    for (int number = 0; count-- > 0 && std::cin >> number;) {
        pairs += seen[number]++;
    }
    std::cout << pairs << '\n';
}
