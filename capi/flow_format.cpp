#include "capi/flow_format.hpp"

#include <cstring>

#include "capi/boundary.hpp"
#include "capi/digest.hpp"
#include "capi/safetensors.hpp"

namespace knell::capi {
namespace {

using flow::MatchingShape;
using mbhb::FlowScope;

constexpr std::string_view kFormatName = "knell-flow";
/// Raise it with any change to the tensors, the networks or the black holes' Summary, and go on
/// reading released ones.
constexpr std::string_view kFormatVersion = "1";

constexpr std::array<std::string_view, 2> kPathNames = {"trig", "linear"};
constexpr size_t kPriorColumns = 5;
constexpr size_t kMaxNoiseLevels = 64;

constexpr std::array<std::pair<const char*, size_t MatchingShape::*>, 6> kShapeKeys = {
    {{"parameter_count", &MatchingShape::parameter_count},
     {"data_count", &MatchingShape::data_count},
     {"embedding_width", &MatchingShape::embedding_width},
     {"embedding_blocks", &MatchingShape::embedding_blocks},
     {"width", &MatchingShape::width},
     {"blocks", &MatchingShape::blocks}}};

constexpr std::array<std::pair<const char*, double FlowScope::*>, 5> kScopeKeys = {
    {{"mbhb.arm_s", &FlowScope::arm_s},
     {"mbhb.duration_s", &FlowScope::duration_s},
     {"mbhb.lead_s", &FlowScope::lead_s},
     {"mbhb.minimum_frequency_hz", &FlowScope::minimum_hz},
     {"mbhb.maximum_frequency_hz", &FlowScope::maximum_hz}}};

/// Weights without it were trained with no margin.
constexpr const char* kMarginKey = "mbhb.distance_margin";

template <class T>
constexpr const char* kTypeName = sizeof(T) == sizeof(float) ? "F32" : "F64";

template <class T>
Tensor tensor_of(const std::vector<T>& values, std::vector<size_t> shape) {
  return {kTypeName<T>, std::move(shape),
          std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T))};
}

/// Calls `visit(name, layer)` on each layer of both networks.
template <class Visit>
void for_each_layer(const MatchingShape& shape, Visit visit) {
  for (const auto& [name, net] :
       {std::pair("embedding", shape.embedding()), std::pair("velocity", shape.velocity())}) {
    for (size_t i = 0; i < net.layer_count(); ++i) visit(concat(name, ".", i), net.layer(i));
  }
}

void encode_scope(const OwnedScope& owned, Safetensors& file) {
  const FlowScope scope = owned.view();
  file.metadata["mbhb.detector"] = owned.mission;
  for (const auto& [key, member] : kScopeKeys) file.metadata[key] = concat(scope.*member);
  file.metadata[kMarginKey] = concat(scope.distance_margin);
  std::vector<double> priors;
  for (const Prior& prior : scope.priors) {
    priors.insert(priors.end(), {static_cast<double>(prior.kind), prior.minimum, prior.maximum,
                                 prior.mean, prior.sigma});
  }
  file.tensors["mbhb.priors"] = tensor_of(priors, {scope.priors.size(), kPriorColumns});
  file.tensors["mbhb.psd_per_hz"] =
      tensor_of(owned.psd_per_hz, {scope.psd_per_hz.count(), scope.psd_per_hz.width()});
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : file_(decode_safetensors(bytes)) {}

  [[nodiscard]] bool has(const std::string& key) const { return file_.metadata.contains(key); }

  [[nodiscard]] const std::string& text(const std::string& key) const {
    require(has(key), "the weights' metadata lack ", key);
    return file_.metadata.at(key);
  }

  template <class T>
  [[nodiscard]] T number(const std::string& key) const {
    const std::string& digits = text(key);
    T value{};
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    require(error == std::errc() && end == digits.data() + digits.size() && std::isfinite(value),
            "the weights' ", key, " is '", digits, "'; expected a number");
    return value;
  }

  [[nodiscard]] const Tensor& tensor(const std::string& name) const {
    require(file_.tensors.contains(name), "the weights lack the tensor ", name);
    return file_.tensors.at(name);
  }

  template <class T>
  [[nodiscard]] std::vector<T> values(const std::string& name,
                                      const std::vector<size_t>& shape) const {
    const Tensor& found = tensor(name);
    size_t count = 1;
    for (const size_t extent : shape) count *= extent;
    require(found.type == kTypeName<T> && found.shape == shape &&
                found.bytes.size() == count * sizeof(T),
            "expected the tensor ", name, " to be ", kTypeName<T>, " of shape ",
            join(shape, " x "));
    std::vector<T> result(count);
    std::memcpy(result.data(), found.bytes.data(), found.bytes.size());
    return result;
  }

 private:
  Safetensors file_;
};

template <class T>
bool all_within(const std::vector<T>& values, double low) {
  return std::ranges::all_of(values, [&](T x) { return x > low && x < math::kInfinity; });
}

MatchingShape decode_shape(const Reader& reader) {
  MatchingShape shape;
  for (const auto& [key, member] : kShapeKeys) shape.*member = reader.number<size_t>(key);
  require(shape.validate().ok(), "the weights' network is empty or too large");
  const auto path = find_name(reader.text("path"), kPathNames);
  if (!path) refuse(unknown_name("path", reader.text("path"), kPathNames));
  shape.path = static_cast<flow::Path>(*path);
  return shape;
}

// The array grows with each layer that is found, so a header alone cannot ask for much memory.
std::vector<float> decode_weights(const Reader& reader, const MatchingShape& shape) {
  std::vector<float> weights;
  for_each_layer(shape, [&](const std::string& name, const flow::Dense& layer) {
    const auto matrix = reader.values<float>(name + ".weight", {layer.outputs, layer.inputs});
    const auto biases = reader.values<float>(name + ".bias", {layer.outputs});
    weights.resize(layer.end());
    const Rows<float> rows = layer.rows(absl::MakeSpan(weights));
    for (size_t i = 0; i < layer.outputs; ++i) {
      std::copy_n(&matrix[i * layer.inputs], layer.inputs, rows[i].begin());
      rows[i][layer.inputs] = biases[i];
    }
  });
  return weights;
}

OwnedScope decode_scope(const Reader& reader) {
  OwnedScope owned = {reader.text("mbhb.detector"), {}, {}};
  FlowScope& scope = owned.scope;
  for (const auto& [key, member] : kScopeKeys) scope.*member = reader.number<double>(key);
  scope.distance_margin = reader.has(kMarginKey) ? reader.number<double>(kMarginKey) : 1;
  require(scope.distance_margin >= 1, "the weights' ", kMarginKey, " is under 1");
  const auto priors = reader.values<double>("mbhb.priors", {scope.priors.size(), kPriorColumns});
  for (size_t d = 0; d < scope.priors.size(); ++d) {
    const double* row = &priors[d * kPriorColumns];
    require(row[0] >= 0 && row[0] <= static_cast<int>(Prior::Kind::kCosine),
            "the weights have an unknown prior");
    scope.priors[d] = {static_cast<Prior::Kind>(static_cast<int>(row[0])), row[1], row[2], row[3],
                       row[4]};
  }
  require(scope.has_band(), "the weights' band is too narrow");
  const std::vector<size_t>& extents = reader.tensor("mbhb.psd_per_hz").shape;
  const size_t levels = std::clamp<size_t>(extents.empty() ? 0 : extents[0], 1, kMaxNoiseLevels);
  owned.psd_per_hz = reader.values<double>("mbhb.psd_per_hz", {levels, scope.node_count()});
  require(all_within(owned.psd_per_hz, 0), "the weights' noise is not positive and finite");
  return owned;
}

}  // namespace

std::string encode_flow(const Flow& flow) {
  const MatchingShape& shape = flow.shape;
  Safetensors file;
  file.metadata = {{"format", std::string(kFormatName)},
                   {"format_version", std::string(kFormatVersion)},
                   {"path", std::string(kPathNames[static_cast<size_t>(shape.path)])},
                   {"training", flow.training}};
  for (const auto& [key, member] : kShapeKeys) file.metadata[key] = concat(shape.*member);
  file.tensors["centres"] = tensor_of(flow.centres, {shape.example_size()});
  file.tensors["spreads"] = tensor_of(flow.spreads, {shape.example_size()});
  for_each_layer(shape, [&](const std::string& name, const flow::Dense& layer) {
    const Rows<const float> rows = layer.rows(absl::MakeSpan(flow.weights));
    std::vector<float> matrix, biases;
    for (size_t i = 0; i < layer.outputs; ++i) {
      matrix.insert(matrix.end(), rows[i].begin(), rows[i].begin() + layer.inputs);
      biases.push_back(rows[i][layer.inputs]);
    }
    file.tensors[name + ".weight"] = tensor_of(matrix, {layer.outputs, layer.inputs});
    file.tensors[name + ".bias"] = tensor_of(biases, {layer.outputs});
  });
  if (flow.black_holes) encode_scope(*flow.black_holes, file);
  return encode_safetensors(file);
}

Flow decode_flow(std::string_view bytes) {
  const Reader reader(bytes);
  require(reader.has("format") && reader.text("format") == kFormatName,
          "these safetensors are not the weights of a knell flow");
  require(reader.text("format_version") == kFormatVersion, "the weights have format ",
          reader.text("format_version"), "; this knell reads format ", kFormatVersion);
  Flow flow;
  flow.file_hash = hash_bytes(bytes.data(), bytes.size());
  flow.shape = decode_shape(reader);
  flow.centres = reader.values<double>("centres", {flow.shape.example_size()});
  flow.spreads = reader.values<double>("spreads", {flow.shape.example_size()});
  flow.weights = decode_weights(reader, flow.shape);
  require(all_within(flow.weights, -math::kInfinity) &&
              all_within(flow.centres, -math::kInfinity) && all_within(flow.spreads, 0),
          "the weights are damaged: a value is not finite, or a spread is not positive");
  flow.training = reader.text("training");
  if (!reader.has("mbhb.detector")) return flow;
  require(flow.shape.parameter_count == mbhb::Summary::kTargetCount &&
              flow.shape.data_count == mbhb::Summary::kFeatureCount,
          "the weights are for black holes, but their network has other inputs or outputs");
  flow.black_holes = decode_scope(reader);
  return flow;
}

}  // namespace knell::capi
