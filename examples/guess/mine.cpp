// A binary search that never tries n itself.
#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    for (std::string reply; reply != "yes";) {
        int middle = (low + high) / 2;
        std::cout << middle << std::endl;
        if (!(std::cin >> reply)) break;
        (reply == "less" ? high : low) = middle;
    }
}
