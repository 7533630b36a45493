// The sum does not fit in 32 bits.

#include <iostream>

int main() {
    int count;
    std::cin >> count;
    unsigned sum = 0;
    for (int i = 0; i < count; i++) {
        unsigned number;
        std::cin >> number;
        sum += number;
    }
    std::cout << sum << '\n';
}
