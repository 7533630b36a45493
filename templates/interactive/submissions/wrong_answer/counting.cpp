// It runs out of guesses.

#include <iostream>
#include <string>

int main() {
    std::string reply = "higher";
    for (int guess = 1; guess <= 10 && reply == "higher"; guess++) {
        std::cout << guess << std::endl;
        std::cin >> reply;
    }
}
