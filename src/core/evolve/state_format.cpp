#include "core/base/archive.h"
#include "core/evolve/packing.h"
#include "core/evolve/state.h"

// Each function serves an Archive and a Packing. The order of the fields is the packed format.
namespace granular {
namespace {

// A field that the first packed version lacks, as a document may.
template <class T>
void Added(Archive& archive, std::string_view key, T& value, const T& fallback) {
  archive.Optional(key, value, fallback);
}

template <class T>
void Added(Packing& packing, std::string_view key, T& value, const T& fallback) {
  if (packing.version() > 1) {
    packing.Field(key, value);
  } else {
    value = fallback;
  }
}

}  // namespace

template <class Format>
void Transfer(Format& format, Tails& tails) {
  format.Field("rows", tails.rows);
  format.Field("counts", tails.counts);
}

template <class Format>
void Transfer(Format& format, Gauge& gauge) {
  if (format.reading()) gauge.counts.clear();
  format.Field("counts", gauge.counts);
  format.Field("usual", gauge.usual);
  format.Field("rare", gauge.rare);
}

template <class Format>
void Transfer(Format& format, Ruler& ruler) {
  format.Field("mean", ruler.mean);
  format.Field("spread", ruler.spread);
  format.Field("grain", ruler.grain);
  format.Field("lowest", ruler.lowest);
  format.Field("highest", ruler.highest);
  format.Field("previous", ruler.previous);
  format.Field("changes", ruler.changes);
  format.Field("origin", ruler.origin);
  format.Field("gain", ruler.gain);
}

template <class Format>
void Transfer(Format& format, Border& border) {
  format.Field("other", border.other);
  format.Field("weight", border.weight);
}

template <class Format>
void Transfer(Format& format, Granule& granule) {
  format.Field("id", granule.id);
  format.Field("rows", granule.rows);
  format.Field("last_row", granule.last_row);
  format.Optional("label", granule.label);
  format.Optional("cluster", granule.cluster);
  format.Field("weight", granule.weight);
  Added(format, "surplus", granule.surplus, granule.weight);
  format.Field("center", granule.center);
  format.Field("inner", granule.inner);
  if (granule.rows > 1) {
    format.Field("variance", granule.variance);
  } else if (format.reading()) {
    granule.variance.resize(granule.center.size());
  }
  format.Optional("borders", granule.borders);
}

template <class Format>
void Transfer(Format& format, Anchor& anchor) {
  format.Field("weight", anchor.weight);
  format.Field("center", anchor.center);
  format.Field("width", anchor.width);
  format.Field("age", anchor.age);
}

template <class Format>
void Transfer(Format& format, Cluster& cluster) {
  format.Field("id", cluster.id);
  format.Field("weight", cluster.weight);
  format.Field("center", cluster.center);
  format.Field("variance", cluster.variance);
  format.Field("anchor", cluster.anchor);
}

template <class Format>
void Transfer(Format& format, AdaptiveState& state) {
  format.Field("rows", state.rows);
  format.Field("granule_ids", state.ids_used);
  format.Field("cluster_ids", state.lineage.ids_used);
  format.Field("radius", state.radius);
  format.Field("alignment", state.alignment);
  format.Field("alignments", state.alignments);
  format.Field("last_step", state.last_step);
  Added(format, "recent", state.recent, {});
  format.Field("rulers", state.rulers);
  format.Field("granules", state.granules);
  format.Field("clusters", state.lineage.clusters);
}

template <class Format>
void Transfer(Format& format, PublishedGranule& granule) {
  format.Field("id", granule.id);
  format.Field("inner_hits", granule.inner_hits);
  format.Field("rows", granule.rows);
  format.Field("last_row", granule.last_row);
  format.Field("center", granule.center);
  format.Field("inner", granule.inner);
  format.Field("outer", granule.outer);
  format.Optional("votes", granule.votes);
}

template <class Format>
void Transfer(Format& format, PublishedState& state) {
  format.Field("rows", state.rows);
  format.Field("granule_ids", state.ids_used);
  format.Field("granules", state.granules);
}

namespace {

template <class Format>
void TransferState(Format& format, EvolvedState& state) {
  format.Field("rows_skipped", state.rows_skipped);
  format.Optional("labels", state.labels);
  format.Field("distance", state.alarm.distance);
  format.Field("deviation", state.alarm.deviation);
  Added(format, "tails", state.alarm.tails, {});
  format.Field("adaptive", state.adaptive);
  format.Field("published", state.published);
}

}  // namespace

void Transfer(Archive& archive, EvolvedState& state) { TransferState(archive, state); }
void Transfer(Packing& packing, EvolvedState& state) { TransferState(packing, state); }

}  // namespace granular
