#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/draw/picture.h"

namespace granular::draw {

// A row of a chart of bars. Its length is a share of the room.
struct Bar {
  std::string name;
  double length = 0;
  std::string figure;
  bool faint = false;
};

// A numbered rule or cluster. A description that has a premise and an outcome gets a line for each.
struct Entry {
  int64_t number = 0;
  int group = -1;
  std::string description;
  std::optional<double> share;
};

struct Fact {
  std::string name;
  std::string value;
};

// An HTML page that is also well-formed XML. It takes plain text, which it bounds and escapes.
class Page {
 public:
  explicit Page(std::string_view title);

  void Lead(std::string_view text);
  void Heading(std::string_view text);
  void Paragraph(std::string_view text);
  void Aside(std::string_view text);
  void Tiles(std::span<const Fact> facts);
  void Warnings(std::span<const std::string> notes);
  void Bars(std::span<const Bar> bars);
  // `whole` is what their shares are of.
  void Entries(std::span<const Entry> entries, std::string_view whole);
  void Facts(std::span<const Fact> facts);
  // Under its title.
  void Add(const Picture& picture);

  std::string Html() const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace granular::draw
