#include <iostream>

int main() {
    int count;
    std::cin >> count;
    int largest = 0, position = 0;
    for (int i = 1; i <= count; i++) {
        int number;
        std::cin >> number;
        if (number >= largest) {
            largest = number;
            position = i;
        }
    }
    std::cout << position << '\n';
}
