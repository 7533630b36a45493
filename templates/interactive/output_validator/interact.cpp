// Called as `interact INPUT ANSWER FEEDBACK/`, with stdin and stdout joined to the submission.
// Exits with 42 to accept and 43 to reject. Any other exit, such as a crash, is a judge error.

#include <csignal>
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
    // A reply to a submission that has already ended must not kill the interactor.
    std::signal(SIGPIPE, SIG_IGN);
    const int guesses = 10;
    int hidden;
    input >> hidden;
    for (int turn = 0; turn < guesses; turn++) {
        int guess;
        if (!(std::cin >> guess)) return reject(feedback, "expected a guess");
        std::cout << (hidden < guess ? "lower" : hidden > guess ? "higher" : "correct") << std::endl;
        if (guess == hidden) {
            std::string rest;
            return std::cin >> rest ? reject(feedback, "output after the right guess") : 42;
        }
    }
    return reject(feedback, std::to_string(guesses) + " guesses did not find " + std::to_string(hidden));
}
