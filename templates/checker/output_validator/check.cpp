// Called as `check INPUT ANSWER FEEDBACK/`, with the submission's output on stdin.
// Exits with 42 to accept and 43 to reject. Any other exit, such as a crash, is a judge error.

#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

int reject(const std::string& feedback, const std::string& reason) {
    std::ofstream(feedback + "/judgemessage.txt") << reason;
    return 43;
}

int main(int, char** arguments) {
    std::ifstream input(arguments[1]);
    const std::string feedback = arguments[3];
    int count;
    input >> count;
    std::vector<int> numbers(count);
    for (int& number : numbers) input >> number;

    int position;
    std::string rest;
    if (!(std::cin >> position) || std::cin >> rest) return reject(feedback, "expected one position");
    const int largest = *std::max_element(numbers.begin(), numbers.end());
    if (position < 1 || position > count || numbers[position - 1] != largest) {
        return reject(feedback, "no largest number is at position " + std::to_string(position));
    }
    return 42;
}
