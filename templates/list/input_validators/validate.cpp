// Checks an input byte for byte. Exits with 42 if it is valid, or with 43 and a reason.
//
// An argument lowers the bound on the numbers, as `input_validator_args` may for a group.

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

int main(int argument_count, char** arguments) {
    const long long most = argument_count > 1 ? std::stoll(arguments[1]) : 1'000'000'000;
    const long long count = number(100, '\n');
    for (long long i = 1; i <= count; i++) number(most, i < count ? ' ' : '\n');
    if (std::cin.peek() != EOF) refuse("expected the end of the input");
    return 42;
}
