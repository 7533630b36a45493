// Called as `check INPUT ANSWER FEEDBACK/` after each pass, with the submission's output on stdin.
// Exits with 42 to accept and 43 to reject. Any other exit, such as a crash, is a judge error.

#include <fstream>
#include <iostream>
#include <string>

int reject(const std::string& feedback, const std::string& reason) {
    std::ofstream(feedback + "/judgemessage.txt") << reason;
    return 43;
}

int main(int, char** arguments) {
    std::ifstream input(arguments[1]);
    const std::string feedback = arguments[3];
    std::string task, answer, output, rest;
    input >> task;
    std::ifstream(arguments[2]) >> answer;
    if (!(std::cin >> output) || std::cin >> rest) return reject(feedback, "expected one word");
    if (task == "decode") return output == answer ? 42 : reject(feedback, "the number was " + answer);
    if (output.size() > 10 || output.find_first_not_of("01") != std::string::npos) {
        return reject(feedback, "a message is 1 to 10 binary digits");
    }
    // This file asks for another pass, and is its input.
    std::ofstream(feedback + "/nextpass.in") << "decode " << output << '\n';
    return 42;
}
