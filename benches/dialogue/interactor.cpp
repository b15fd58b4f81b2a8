#include <fstream>
#include <iostream>

int main(int, char **arguments) {
    int n, secret, guess;
    std::ifstream(arguments[1]) >> n >> secret;
    std::cout << n << std::endl;
    for (int guesses = 0; guesses < 10 && std::cin >> guess; guesses++) {
        std::cout << (secret == guess ? '=' : secret < guess ? '<' : '>') << std::endl;
        if (secret == guess) return 0;
    }
    return 1;
}
