#include "core/draw/page.h"

#include <fmt/core.h>

#include "core/draw/markup.h"
#include "core/present/wording.h"

namespace granular::draw {
namespace {

constexpr size_t kMostTextBytes = 2000;
constexpr size_t kMostNameBytes = 200;

constexpr std::string_view kStyle = R"css(
:root{color-scheme:light dark;--paper:#fff;--ink:#1d2633;--faint:#5b6675;--tint:#f2f5f9;--line:#dde3ea;--warn:#fff6e0}
@media screen and (prefers-color-scheme:dark){:root{--paper:#171c24;--ink:#e3e8ef;--faint:#a3aebd;--tint:#222a35;--line:#333d4b;--warn:#3a301a}}
*{box-sizing:border-box;print-color-adjust:exact}
body{margin:0 auto;max-width:1000px;padding:36px 20px 56px;background:var(--paper);color:var(--ink);font:15px/1.5 system-ui,"Segoe UI",Helvetica,Arial,sans-serif;overflow-wrap:anywhere}
h1{margin:0 0 6px;font-size:clamp(22px,5vw,30px);line-height:1.2}
h2{margin:36px 0 8px;padding-top:20px;border-top:1px solid var(--line);font-size:19px;line-height:1.3;break-after:avoid}
p{margin:8px 0;max-width:54em}
ul{margin:0;padding:0;list-style:none}
.lead{font-size:17px}
.faint{color:var(--faint);font-size:14px}
.tiles{display:grid;grid-template-columns:repeat(auto-fit,minmax(140px,1fr));gap:10px;margin:20px 0}
.tiles li{padding:12px 16px;border-radius:8px;background:var(--tint);color:var(--faint);font-size:13px}
.tiles b{display:block;color:var(--ink);font-size:24px;line-height:1.3}
.warnings li{margin:8px 0;padding:10px 14px;border-left:4px solid #d9a21b;border-radius:4px;background:var(--warn)}
.bars{display:grid;grid-template-columns:fit-content(40%) 1fr auto;gap:6px 12px;align-items:center;max-width:720px;margin:14px 0;font-size:14px;line-height:1.3}
.bars b{text-align:right;font-variant-numeric:tabular-nums}
.bar{display:block;height:14px;min-width:2px;border-radius:3px}
.entries li{display:grid;grid-template-columns:30px 1fr 120px;gap:4px 12px;padding:10px 0;border-top:1px solid var(--line);break-inside:avoid}
.entries li:first-child{border:0}
.number{height:24px;white-space:nowrap;border-radius:12px;color:#fff;font-size:12px;line-height:24px;text-align:center;overflow:hidden}
.outcome{display:block;margin-top:2px}
.entries span b{color:var(--faint)}
.share{color:var(--faint);font-size:12px}
.track{display:block;margin-top:3px;border-radius:3px;background:var(--line)}
.track .bar{height:5px}
.legend{display:flex;flex-wrap:wrap;gap:2px 16px;margin:10px 0;font-size:13px}
.legend i{display:inline-block;width:11px;height:11px;margin-right:6px;border-radius:2px}
.charts{display:flex;flex-wrap:wrap;align-items:flex-start;gap:10px 0;margin-top:12px}
.charts>svg{max-width:100%;height:auto;break-inside:avoid}
.charts>svg:only-child{width:100%}
dl{display:grid;grid-template-columns:fit-content(35%) 1fr;gap:6px 20px;font-size:14px}
dt{color:var(--faint)}
dd{margin:0}
@media (max-width:520px){.entries li{grid-template-columns:30px 1fr}.share{grid-column:2}}
)css";

std::string Text(std::string_view text) { return Escaped(Abridged(text, kMostTextBytes)); }
std::string Name(std::string_view text) { return Escaped(Abridged(text, kMostNameBytes)); }

std::string BarHtml(double length, int group) {
  return fmt::format(R"(<span class="bar" style="width:{:.1f}%;background:{}"></span>)",
                     length > 0 ? 100 * std::min(length, 1.0) : 0.0, ColourOf(group));
}

std::string DescriptionHtml(std::string_view text) {
  constexpr std::string_view kThen = " THEN ";
  const size_t then = text.find(kThen);
  // With two, one of them is in a user's name, and there is no telling which.
  if (!text.starts_with("IF ") || then == std::string_view::npos || then != text.rfind(kThen)) {
    return Text(text);
  }
  return fmt::format(R"(<b>IF</b>{} <span class="outcome"><b>THEN</b> {}</span>)",
                     Text(text.substr(2, then - 2)), Text(text.substr(then + kThen.size())));
}

}  // namespace

Page::Page(std::string_view title) : title_(Name(title)), body_("<h1>" + title_ + "</h1>\n") {}

void Page::Lead(std::string_view text) { body_ += "<p class=\"lead\">" + Text(text) + "</p>\n"; }
void Page::Heading(std::string_view text) { body_ += "<h2>" + Text(text) + "</h2>\n"; }
void Page::Paragraph(std::string_view text) { body_ += "<p>" + Text(text) + "</p>\n"; }
void Page::Aside(std::string_view text) { body_ += "<p class=\"faint\">" + Text(text) + "</p>\n"; }

void Page::Tiles(std::span<const Fact> facts) {
  body_ += "<ul class=\"tiles\">\n";
  for (const auto& [name, value] : facts) {
    body_ += fmt::format("<li><b>{}</b> {}</li>\n", Name(value), Name(name));
  }
  body_ += "</ul>\n";
}

void Page::Warnings(std::span<const std::string> notes) {
  if (notes.empty()) return;
  body_ += "<ul class=\"warnings\">\n";
  for (const std::string& note : notes) body_ += "<li>" + Text(note) + "</li>\n";
  body_ += "</ul>\n";
}

void Page::Bars(std::span<const Bar> bars) {
  body_ += "<div class=\"bars\">\n";
  for (const Bar& bar : bars) {
    body_ += fmt::format("<span>{}</span> <span>{}</span> <b>{}</b>\n", Name(bar.name),
                         BarHtml(bar.length, bar.faint ? -1 : 0), Name(bar.figure));
  }
  body_ += "</div>\n";
}

void Page::Entries(std::span<const Entry> entries, std::string_view whole) {
  body_ += "<ul class=\"entries\">\n";
  for (const Entry& entry : entries) {
    body_ += fmt::format(R"(<li><b class="number" style="background:{}">{}</b> <span>{}</span>)",
                         ColourOf(entry.group), entry.number, DescriptionHtml(entry.description));
    if (entry.share) {
      body_ +=
          fmt::format(R"( <span class="share">{} of {}<span class="track">{}</span></span>)",
                      PercentText(*entry.share), Name(whole), BarHtml(*entry.share, entry.group));
    }
    body_ += "</li>\n";
  }
  body_ += "</ul>\n";
}

void Page::Facts(std::span<const Fact> facts) {
  body_ += "<dl>\n";
  for (const auto& [name, value] : facts) {
    body_ += fmt::format("<dt>{}</dt><dd>{}</dd>\n", Name(name), Text(value));
  }
  body_ += "</dl>\n";
}

void Page::Add(const Picture& picture) {
  Heading(picture.title);
  body_ += HtmlOf(picture);
}

std::string Page::Html() const {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>)",
                     title_, kStyle, body_);
}

}  // namespace granular::draw
