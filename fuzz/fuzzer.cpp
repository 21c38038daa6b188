// The libFuzzer program. The environment variable FUZZ_TARGET chooses what it reads.
#include <cstdlib>
#include <cstring>
#include <unordered_set>

#include "core/base/hash.h"
#include "core/base/random.h"
#include "targets.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most_bytes);

namespace granular::fuzz {
namespace {

const Target& ChosenTarget() {
  static const Target& target = Targets().at(std::getenv("FUZZ_TARGET"));
  return target;
}

// Most of what libFuzzer keeps was refused, and leads only to further refusals. So most changes
// start instead from one of the kept inputs that were accepted.
class AcceptedInputs {
 public:
  ~AcceptedInputs() { fmt::print(stderr, "stat::accepted_inputs: {}\n", count_); }

  void Add(std::string_view input) {
    hashes_.insert(Hash(input));
    ++count_;
  }

  std::string StartFor(std::string_view kept, Random& random) {
    if (hashes_.contains(Hash(kept))) {
      return starts_.insert_or_assign(Hash(kept), kept).first->second;
    }
    if (starts_.empty() || random.Index(5) == 0) return std::string(kept);
    return std::next(starts_.begin(), random.Index(Count(starts_)))->second;
  }

 private:
  int64_t count_ = 0;
  std::unordered_set<uint64_t> hashes_;
  std::map<uint64_t, std::string> starts_;
} accepted;

// Long lists of numbers would otherwise draw most of the changes.
Json& AnyPart(Json& document, Random& random) {
  Json* part = &document;
  while (part->is_structured() && !part->empty() && random.Index(12) != 0) {
    part = &*std::next(part->begin(), random.Index(Count(*part)));
  }
  return *part;
}

Json EdgeValue(Random& random, bool wants_number) {
  static const Json kValues = Json::parse(R"([0, 1, 2, 3, -1, 8, 64, 256, 257, 2000, 2147483647,
    9007199254740991, 9223372036854775807, 0.5, 0.999999999, 1.01, 1e-6, 1e-50, 1e-300, 5e-324, 700,
    1e15, 1e50, -1e50, 1e150, -1e150, 1.7e308, -1.7e308, true, false, "", "x", "<\"'é\n", [], {},
    [0, 0], [-1.7e308, 1.7e308], "date", "timestamptz", "time", "interval", "category", "array"])");
  const Json& value = kValues[random.Index(Count(kValues))];
  return wants_number && !value.is_number() ? EdgeValue(random, true) : value;
}

// A member of any document that has gone by, so that keys travel between inputs.
void AddKnownMember(Json& object, Random& random) {
  static std::map<std::string, Json> known;
  for (const auto& item : object.items()) known[item.key()] = item.value();
  if (known.empty()) return;
  const auto& [key, value] = *std::next(known.begin(), random.Index(Count(known)));
  object[key] = value;
}

void Change(Json& document, Random& random) {
  Json& part = AnyPart(document, random);
  const int choice = random.Index(4);
  if (part.is_structured() && !part.empty() && choice < 2) {
    part.erase(std::next(part.begin(), random.Index(Count(part))));
  } else if (part.is_object()) {
    AddKnownMember(part, random);
  } else if (part.is_array() && !part.empty()) {
    part.push_back(Json(part[random.Index(Count(part))]));
  } else if (part.is_number_float() && choice == 0) {
    part = part.get<double>() * std::pow(10, 20 * random.Normal());
  } else {
    part = random.Index(8) == 0 ? Json(AnyPart(document, random))
                                : EdgeValue(random, part.is_number());
  }
}

// Changes to the bytes of JSON seldom get past its parser, so most are made to its values.
size_t Mutate(uint8_t* data, size_t size, size_t most_bytes, Random random) {
  char* bytes = reinterpret_cast<char*>(data);
  size = accepted.StartFor({bytes, size}, random).copy(bytes, most_bytes);
  Json document;
  const auto parse = [&] { document = ParseJson({bytes, size}, Fault::kBadData, ""); };
  if (ChosenTarget().takes_json && random.Index(5) != 0 && Accepts(parse)) {
    Change(document, random);
    const std::string text = document.dump();
    if (text.size() <= most_bytes) return text.copy(bytes, text.size());
  }
  // Likewise the extremes of a double are far from any change to one of its bytes.
  if (!ChosenTarget().takes_json && size > 8 && random.Index(2) == 0) {
    const auto number = EdgeValue(random, true).get<double>();
    std::memcpy(data + random.Index(static_cast<int>(size) - 7), &number, sizeof number);
    return size;
  }
  return LLVMFuzzerMutate(data, size, most_bytes);
}

}  // namespace
}  // namespace granular::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most_bytes,
                                          unsigned seed) {
  return granular::fuzz::Mutate(data, size, most_bytes, granular::Random(seed));
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  if (granular::fuzz::ChosenTarget().read(input)) granular::fuzz::accepted.Add(input);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
