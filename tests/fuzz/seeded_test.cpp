// A short run of each target, with the same inputs every time. `make fuzz` searches for longer.
#include "fuzz/checks.h"
#include "fuzz/targets.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <random>
#include <set>

namespace {

const std::filesystem::path fuzz_folder = FUZZ_FOLDER;

std::vector<std::string> seeds_of(const std::string& target) {
    const std::set<std::filesystem::path> sorted(
        std::filesystem::directory_iterator(fuzz_folder / "seeds" / target), {});
    std::vector<std::string> seeds(sorted.size());
    std::ranges::transform(sorted, seeds.begin(), fuzz::read_file);
    return seeds;
}

/// Of libFuzzer's escapes, the dictionaries use `\"`, `\\` and `\x0a`.
std::vector<std::string> words_of(const std::string& name) {
    std::vector<std::string> words;
    std::ifstream file(fuzz_folder / "words" / (name + ".dict"));
    for (std::string line; std::getline(file, line);) {
        for (size_t at = 0; (at = line.find("\\x0a")) != std::string::npos;) {
            line.replace(at, 4, "\n");
        }
        std::istringstream(line) >> std::quoted(words.emplace_back());
    }
    return words;
}

class Mutator {
public:
    explicit Mutator(const std::string& target)
        : seeds_(seeds_of(target)), words_(words_of(target)), numbers_(words_of("numbers")) {}

    std::string next() {
        std::string input = one_of(seeds_);
        for (size_t changes = 1 + below(2); changes > 0; --changes) {
            change(input);
        }
        return input;
    }

private:
    size_t below(size_t count) { return random_() % count; }
    const std::string& one_of(const std::vector<std::string>& all) {
        return all.at(below(all.size()));
    }

    void change(std::string& input) {
        const size_t at = below(input.size() + 1);
        const size_t digit = std::min(input.find_first_of("0123456789", at), input.size());
        const size_t digits = input.find_first_not_of("0123456789.", digit) - digit;
        const size_t length = 1 + below(12);
        const std::string& other = one_of(seeds_);
        switch (below(7)) {
        case 0: input.erase(at, length); break;
        case 1: input.replace(at, 1, 1, static_cast<char>(below(256))); break;
        case 2: input.insert(at, other, below(other.size()), length); break;
        case 3: input.insert(at, one_of(words_)); break;
        case 4: input.replace(digit, digits, one_of(numbers_)); break;
        default: input.replace(digit, digits, std::to_string(length - 1));
        }
    }

    std::vector<std::string> seeds_;
    std::vector<std::string> words_;
    std::vector<std::string> numbers_;
    std::mt19937 random_;
};

using Fuzz = testing::TestWithParam<fuzz::Target>;
INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(fuzz::targets),
                         [](const auto& each) { return std::string(each.param.name); });

TEST_P(Fuzz, SeedsAreAccepted) {
    for (const std::string& seed : seeds_of(GetParam().name)) {
        EXPECT_TRUE(GetParam().run(seed)) << seed << '\n' << pxw_last_error();
    }
}

TEST_P(Fuzz, ChangedSeedsShowNoFault) {
    constexpr int inputs = 1000;
    Mutator mutator(GetParam().name);
    int accepted = 0;
    for (int i = 0; i < inputs; ++i) {
        const std::string input = mutator.next();
        ASSERT_NO_THROW(accepted += GetParam().run(input) ? 1 : 0) << testing::PrintToString(input);
    }
    EXPECT_GT(accepted, inputs / 20);
    EXPECT_LT(accepted, inputs - inputs / 20);
}

} // namespace
