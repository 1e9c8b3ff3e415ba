#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <sstream>

#include "driver/cli/statistics.h"
#include "support/wording.h"

namespace secc::driver {
namespace {

// In points: the figure is as wide as two columns of a paper.
constexpr double kWidth = 504;
constexpr double kTop = 34;
constexpr double kLeastHeight = 150;
constexpr double kRowHeight = 15;
constexpr double kPlotLeft = 42, kPlotRight = 208;
constexpr double kLegendLeft = 224;
constexpr double kBarsLeft = 338, kBarsRight = 452;
constexpr size_t kLongestName = 20;

/// Okabe and Ito's colours. Markers and dashes also tell the lines apart in grey.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73", "#000000",
                                 "#cc79a7", "#e69f00", "#56b4e9"};
constexpr std::array kMarkers = {"m-2.4 0a2.4 2.4 0 1 0 4.8 0a2.4 2.4 0 1 0-4.8 0",
                                 "m-2.2-2.2h4.4v4.4h-4.4z", "m0-3l2.8 5h-5.6z",
                                 "m0-3l3 3l-3 3l-3-3z", "m0 3l2.8-5h-5.6z"};
constexpr std::array kDashes = {"none", "4 2", "1 1.5"};

struct InstructionKind {
  const char* name;
  const char* fill;
  uint64_t runtime::InstructionCounts::* count;
};

constexpr auto kInstructionKinds =
    std::to_array<InstructionKind>({{"open", "#ffffff", &runtime::InstructionCounts::open},
                                    {"mixed", "#c4c4c4", &runtime::InstructionCounts::mixed},
                                    {"secure", "#303030", &runtime::InstructionCounts::secure},
                                    {"I/O", "#808080", &runtime::InstructionCounts::io}});

/// `1 ms` or `100 s`, for 10^power seconds.
std::string decadeName(int power) {
  const int thousands = power >= 0 ? 0 : (2 - power) / 3;
  return "1" + std::string(power + 3 * thousands, '0') +
         std::array{" s", " ms", " µs"}.at(thousands);
}

std::string withCommas(uint64_t number) {
  std::string text = std::to_string(number);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

double logTimeOf(const api::Statistics& run) {
  return std::log10(std::max(run.seconds.execute, 1e-6));
}

class Chart {
 public:
  explicit Chart(const std::vector<Series>& study)
      : study_(study),
        bottom_(kTop + std::max(kLeastHeight, kRowHeight * static_cast<double>(study.size()))) {
    out_.precision(5);
  }

  std::string draw() && {
    const double height = bottom_ + 32;
    out_ << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")" << kWidth << R"(pt" height=")"
         << height << R"(pt" viewBox="0 0 )" << kWidth << ' ' << height
         << R"(" font-family="Helvetica, Arial, sans-serif" font-size="8">)"
         << "\n"
            R"(<rect width="100%" height="100%" fill="white"/>)"
            "\n";
    drawTimes();
    drawCounts();
    out_ << "</svg>\n";
    return std::move(out_).str();
  }

 private:
  void text(double x, double y, std::string_view words, const char* anchor, const char* more = "") {
    out_ << R"(<text x=")" << x << R"(" y=")" << y << R"(" text-anchor=")" << anchor << '"' << more
         << '>';
    for (const char letter : words) {
      if (letter == '<' || letter == '&') {
        out_ << (letter == '<' ? "&lt;" : "&amp;");
      } else {
        out_ << letter;
      }
    }
    out_ << "</text>\n";
  }

  void rule(double x, double y, double toX, double toY, const char* colour) {
    out_ << R"(<path d="M)" << x << ' ' << y << 'L' << toX << ' ' << toY
         << R"(" stroke-width="0.5" stroke=")" << colour << "\"/>\n";
  }

  void box(double x, double y, double width, double height, const char* fill) {
    out_ << R"(<rect x=")" << x << R"(" y=")" << y << R"(" width=")" << width << R"(" height=")"
         << height << R"(" stroke="black" stroke-width="0.5" fill=")" << fill << "\"/>\n";
  }

  void line(size_t series, const std::vector<std::pair<double, double>>& points) {
    out_ << R"(<polyline fill="none" stroke=")" << kColours[series % kColours.size()]
         << R"(" stroke-dasharray=")" << kDashes[series / kMarkers.size() % kDashes.size()]
         << R"(" points=")";
    for (const auto& [x, y] : points) out_ << x << ',' << y << ' ';
    out_ << "\"/>\n";
  }

  void marker(size_t series, double x, double y) {
    const char* colour = kColours[series % kColours.size()];
    out_ << R"(<path d="M)" << x << ' ' << y << kMarkers[series % kMarkers.size()]
         << R"(" stroke-width="0.8" stroke=")" << colour << R"(" fill=")"
         << (series / kMarkers.size() % 2 == 0 ? colour : "white") << "\"/>\n";
  }

  /// Both axes are logarithmic.
  void drawTimes() {
    std::set<unsigned> sizes;
    std::set<double> times;
    for (const Series& series : study_) {
      for (const api::Statistics& run : series.runs) {
        sizes.insert(run.keyBits);
        times.insert(logTimeOf(run));
      }
    }
    const int low = static_cast<int>(std::floor(*times.begin()));
    const int high = static_cast<int>(std::floor(*times.rbegin())) + 1;
    const double span = std::log2(1.0 * *sizes.rbegin() / *sizes.begin());
    const auto xOf = [&](unsigned bits) {
      const double part = sizes.size() > 1 ? std::log2(1.0 * bits / *sizes.begin()) / span : 0.5;
      return kPlotLeft + (0.06 + 0.88 * part) * (kPlotRight - kPlotLeft);
    };
    const auto yOf = [&](double power) {
      return bottom_ - (power - low) / (high - low) * (bottom_ - kTop);
    };
    for (int power = low; power <= high; ++power) {
      rule(kPlotLeft, yOf(power), kPlotRight, yOf(power), "#d0d0d0");
      text(kPlotLeft - 4, yOf(power) + 3, decadeName(power), "end");
      for (int factor = 2; factor < 10 && power < high; ++factor)
        rule(kPlotLeft, yOf(power + std::log10(factor)), kPlotLeft + 2,
             yOf(power + std::log10(factor)), "black");
    }
    for (const unsigned bits : sizes) {
      rule(xOf(bits), bottom_, xOf(bits), bottom_ - 3, "black");
      text(xOf(bits), bottom_ + 11, std::to_string(bits), "middle");
    }
    box(kPlotLeft, kTop, kPlotRight - kPlotLeft, bottom_ - kTop, "none");
    text((kPlotLeft + kPlotRight) / 2, 14, "(a) Time to execute", "middle",
         R"( font-weight="bold")");
    text((kPlotLeft + kPlotRight) / 2, bottom_ + 24, "Key size (bits)", "middle");
    for (size_t series = 0; series < study_.size(); ++series) {
      std::vector<std::pair<double, double>> points;
      for (const api::Statistics& run : study_[series].runs)
        points.emplace_back(xOf(run.keyBits), yOf(logTimeOf(run)));
      line(series, points);
      for (const auto& [x, y] : points) marker(series, x, y);
    }
  }

  /// A row for each program, which is also the legend of the times.
  void drawCounts() {
    text((kLegendLeft + kWidth) / 2, 14, "(b) Instructions by kind, at the longest key", "middle",
         R"( font-weight="bold")");
    text(kWidth - 4, kTop - 5, "G calls", "end");
    const double step =
        std::min(2 * kRowHeight, (bottom_ - kTop) / static_cast<double>(study_.size()));
    double y = kTop + step / 2;
    for (size_t series = 0; series < study_.size(); ++series, y += step) {
      const runtime::RunCounts& counts = study_[series].runs.back().counts;
      line(series, {{kLegendLeft, y}, {kLegendLeft + 20, y}});
      marker(series, kLegendLeft + 10, y);
      const std::string& name = study_[series].program;
      text(kLegendLeft + 24, y + 3, printable(name), "start",
           name.size() > kLongestName ? R"( textLength="86" lengthAdjust="spacingAndGlyphs")" : "");
      double x = kBarsLeft;
      for (const InstructionKind& kind : kInstructionKinds) {
        const double width = (kBarsRight - kBarsLeft) *
                             static_cast<double>(counts.instructions.*kind.count) /
                             static_cast<double>(counts.instructions.total());
        if (width > 0) box(x, y - 4.5, width, 9, kind.fill);
        x += width;
      }
      text(kWidth - 4, y + 3, withCommas(counts.gCalls), "end");
    }
    y -= step / 2;
    rule(kBarsLeft, y, kBarsRight, y, "black");
    for (const int percent : {0, 50, 100}) {
      const double x = kBarsLeft + (kBarsRight - kBarsLeft) * percent / 100;
      rule(x, y, x, y + 3, "black");
      text(x, y + 11, std::to_string(percent) + "%", "middle");
    }
    double x = kBarsLeft - 18;
    for (const InstructionKind& kind : kInstructionKinds) {
      box(x, kTop - 11.5, 7, 7, kind.fill);
      text(x + 9, kTop - 5, kind.name, "start");
      x += 16 + 4.2 * static_cast<double>(std::string_view(kind.name).size());
    }
  }

  const std::vector<Series>& study_;
  double bottom_;
  std::ostringstream out_;
};

}  // namespace

std::string studyToSvg(const std::vector<Series>& study) {
  return Chart(study).draw();
}

}  // namespace secc::driver
