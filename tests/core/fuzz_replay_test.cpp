// Replays the fuzzer's seeds, and the inputs with which it found faults.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "../../fuzz/targets.h"

namespace granular::fuzz {
namespace {

std::filesystem::path Root() {
  return std::filesystem::path(__FILE__).parent_path().parent_path().parent_path();
}

bool Replay(const Target& target, const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  bool accepted = false;
  EXPECT_NO_THROW(accepted = target.read(bytes)) << path;
  return accepted;
}

TEST(FuzzCorpus, EachInputIsAnsweredUnlessItsNameSaysRefused) {
  for (const auto& [name, target] : Targets()) {
    for (const auto& file : std::filesystem::directory_iterator(Root() / "fuzz/corpus" / name)) {
      const bool is_refused = file.path().filename().string().starts_with("refused_");
      EXPECT_EQ(Replay(target, file), !is_refused) << file;
    }
  }
}

TEST(FuzzCorpus, EachStoredValueIsAnswered) {
  for (const auto& file : std::filesystem::recursive_directory_iterator(Root() / "tests/stored")) {
    for (const auto& [name, target] : Targets()) {
      if (!file.path().string().ends_with("." + name + (target.takes_json ? ".json" : "")))
        continue;
      EXPECT_TRUE(Replay(target, file)) << file;
    }
  }
}

}  // namespace
}  // namespace granular::fuzz
