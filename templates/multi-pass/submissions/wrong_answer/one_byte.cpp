// Eight bits are too few.

#include <bitset>
#include <iostream>
#include <string>

int main() {
    std::string task, word;
    std::cin >> task >> word;
    if (task == "encode") std::cout << std::bitset<8>(std::stoi(word)) << '\n';
    else std::cout << std::stoi(word, nullptr, 2) << '\n';
}
