// Multiplies the two largest numbers, and forgets that two negative ones may do better.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<long long> numbers(n);
    for (auto &number : numbers) std::cin >> number;
    std::sort(numbers.rbegin(), numbers.rend());
    std::cout << numbers[0] * numbers[1] << "\n";
}
