// Checks an input byte for byte. Exits with 42 if it is valid, or with 43 and a reason.

#include <cstdlib>
#include <iostream>
#include <string>

[[noreturn]] void refuse(const std::string& reason) {
    std::cerr << reason << '\n';
    std::exit(43);
}

// A number from 1 to `most` without a sign or leading zeros, and then the character `end`.
long long number(long long most, char end) {
    std::string word;
    std::getline(std::cin, word, end);
    const bool is_digits = !word.empty() && word.find_first_not_of("0123456789") == std::string::npos;
    if (!std::cin.good() || !is_digits || word[0] == '0' || word.size() > 18 || std::stoll(word) > most) {
        refuse("expected a number from 1 to " + std::to_string(most));
    }
    return std::stoll(word);
}

int main() {
    number(1000, '\n');
    if (std::cin.peek() != EOF) refuse("expected the end of the input");
    return 42;
}
