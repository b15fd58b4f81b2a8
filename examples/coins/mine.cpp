// Takes the largest coin that fits, which is not always best.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int n, target, used = 0;
    std::cin >> n >> target;
    std::vector<int> coins(n);
    for (int &coin : coins) std::cin >> coin;
    std::sort(coins.rbegin(), coins.rend());
    for (int coin : coins) {
        used += target / coin;
        target %= coin;
    }
    std::cout << (target == 0 ? used : -1) << "\n";
}
