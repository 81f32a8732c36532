#include "core/error.h"
#include "core/limits.h"
#include "graph/graph_syntax.h"
#include "graph/graph_text.h"
#include "graph/labels.h"

#include <set>

namespace pxw::graph {
namespace {

using syntax::Call;
using syntax::Word;

void check_text_size(std::string_view text) {
    if (text.size() > limits::graph_text_bytes) {
        fail(PXW_ERROR_LIMIT, "the graph's text is over the limit of {} bytes",
             limits::graph_text_bytes);
    }
}

class TextReader {
public:
    TextReader(std::string_view text, const Scope& scope, const Filter* composite)
        : text_(text), scope_(scope), composite_(composite), calls_(syntax::parse(text)) {}

    Graph read() {
        for (const Call& call : calls_) {
            graph_.reserve_name(call.name.text);
        }
        for (Call& call : calls_) {
            const uint32_t node = add_node(call);
            set_arguments(graph_.node(node), call);
            define_labels(node, call);
        }
        for (uint32_t node = 0; node < calls_.size(); ++node) {
            connect_inputs(node);
        }
        for (uint32_t node = 0; node < calls_.size(); ++node) {
            if (composite_ == nullptr && calls_[node].inputs.empty() &&
                !calls_[node].follows_comma) {
                connect_optional_inputs(node);
            }
        }
        if (graph_.outputs().empty()) {
            graph_.output_loose_ends();
        }
        graph_.complete();
        return std::move(graph_);
    }

    uint32_t add_only_node(Graph& graph, const std::string& name) {
        if (calls_.size() != 1 || !calls_[0].name.text.empty() || !calls_[0].inputs.empty() ||
            !calls_[0].outputs.empty()) {
            fail(PXW_ERROR_GRAPH, "'{}' must be one filter, with no label or '@'", text_);
        }
        const uint32_t node =
            graph.add_node(*scope_.find(calls_[0].filter.text, calls_[0].arguments), name);
        set_arguments(graph.node(node), calls_[0]);
        return node;
    }

private:
    /// Calls `body`, and ends the message of any Error by pointing at `word`.
    template <typename Body> auto at(const Word& word, const Body& body) const -> decltype(body()) {
        try {
            return body();
        } catch (const Error& error) {
            throw Error(error.status(), error.what() + syntax::point_at(text_, word.at));
        }
    }

    /// Leaves the call only the arguments that are parameters.
    uint32_t add_node(Call& call) {
        const bool is_self = composite_ != nullptr && call.filter.text == "self";
        at(call.filter, [&] {
            if (is_self && composite_->program.apply.code.empty()) {
                fail(PXW_ERROR_FILTER, "'self' needs the file to have an apply()");
            }
            if (call.follows_comma && call.filter.text[0] >= '0' && call.filter.text[0] <= '9' &&
                !graph_.nodes().empty() && !calls_[graph_.nodes().size() - 1].arguments.empty()) {
                fail(PXW_ERROR_GRAPH,
                     "a comma starts another filter, and '{}' is none: write decimals with '.', "
                     "and join a vector's numbers with '|'",
                     call.filter.text);
            }
        });
        const FilterPtr filter = is_self ? composite_->shared_from_this() : find_filter(call);
        return at(call.name.text.empty() ? call.filter : call.name,
                  [&] { return graph_.add_node(*filter, call.name.text, is_self); });
    }

    [[nodiscard]] FilterPtr find_filter(Call& call) const {
        try {
            return scope_.find(call.filter.text, call.arguments);
        } catch (const Error& error) {
            if (error.status() == PXW_ERROR_FILTER) {
                throw; // It points into the filter's own file.
            }
            throw Error(error.status(), error.what() + syntax::point_at(text_, call.filter.at));
        }
    }

    void set_arguments(Node& node, const Call& call) const {
        std::set<uint32_t> given;
        bool keys_began = false;
        for (const syntax::Argument& argument : call.arguments) {
            const Word& key = argument.key;
            const uint32_t index = at(key.text.empty() ? argument.value : key, [&] {
                if (key.text.find_first_of("\r\n") != std::string::npos) {
                    fail(PXW_ERROR_GRAPH,
                         "',' or ';' must come between filters, on separate lines too");
                }
                const uint32_t found = key.text.empty()
                                           ? positional_index(node, given.size(), keys_began)
                                           : keyed_index(node, key.text);
                if (!given.insert(found).second) {
                    fail(PXW_ERROR_PARAMETER, "{} is given '{}' twice", node.title(), key.text);
                }
                return found;
            });
            keys_began = !key.text.empty();
            at(argument.value, [&] { set_value(node, index, argument.value.text); });
        }
    }

    static uint32_t positional_index(const Node& node, size_t position, bool keys_began) {
        const size_t count = node.is_self ? 0 : node.filter->program.parameters.size();
        if (keys_began) {
            fail(PXW_ERROR_PARAMETER, "{}: a value with no key cannot follow one with a key",
                 node.title());
        }
        if (position >= count) {
            fail(PXW_ERROR_PARAMETER,
                 "{} has {}, so this value is one too many; a vector's numbers are joined by '|'",
                 node.title(), count_of(count, "parameter"));
        }
        return static_cast<uint32_t>(position);
    }

    [[nodiscard]] uint32_t keyed_index(const Node& node, const std::string& key) const {
        return composite_ != nullptr && key == "repeat" ? node.repeat_index()
                                                        : node.parameter_index(key);
    }

    void set_value(Node& node, uint32_t index, std::string_view value) const {
        if (composite_ != nullptr && value.starts_with('$')) {
            node.passed.emplace(index, variable_named(value.substr(1)));
        } else {
            node.set(index, value);
        }
    }

    [[nodiscard]] glsl::Parameter variable_named(std::string_view name) const {
        std::vector<std::string> names;
        for (const glsl::Parameter& parameter : composite_->program.parameters) {
            names.push_back(parameter.variable.name);
            if (names.back() == name || names.back() + '_' == name) {
                return parameter;
            }
        }
        for (const glsl::Variable& table : composite_->program.tables) {
            names.push_back(table.name);
            if (table.name == name) {
                glsl::Parameter parameter;
                parameter.variable = table;
                return parameter;
            }
        }
        fail(PXW_ERROR_FILTER, "'{}' is no parameter, and no global that set-up fills{}", name,
             did_you_mean(name, names));
    }

    void define_labels(uint32_t node, const Call& call) {
        for (uint32_t i = 0; i < call.outputs.size(); ++i) {
            const std::string& label = call.outputs[i].text;
            at(call.outputs[i], [&] {
                const Node& source = graph_.nodes()[node];
                if (i >= source.output_count()) {
                    fail(PXW_ERROR_GRAPH, "{} has {}; one label can be read many times",
                         source.title(), count_of(source.output_count(), "output"));
                }
                if (input_number(label)) {
                    fail(PXW_ERROR_GRAPH, "[{}] is an input of the graph, and cannot be written",
                         label);
                }
                if (!labels_.emplace(label, Port{node, i}).second) {
                    fail(PXW_ERROR_GRAPH, "the label [{}] is written twice", label);
                }
                if (const auto output = output_number(label)) {
                    graph_.connect_output({node, i}, *output);
                }
            });
        }
    }

    [[nodiscard]] Port port_labelled(const std::string& label, const Node& reader) const {
        if (const auto input = input_number(label)) {
            return {Port::graph_input, *input};
        }
        if (const auto entry = labels_.find(label); entry != labels_.end()) {
            return entry->second;
        }
        std::vector<std::string> names;
        names.reserve(labels_.size());
        for (const auto& entry : labels_) {
            names.push_back(entry.first);
        }
        fail(PXW_ERROR_GRAPH, "{} reads [{}], which nothing writes{}", reader.title(), label,
             did_you_mean(label, names));
    }

    /// Labels come first, then what the comma brings, then the graph's inputs that are unused so
    /// far.
    void connect_inputs(uint32_t node) {
        const Call& call = calls_[node];
        const Node& reader = graph_.nodes()[node];
        uint32_t input = 0;
        for (const Word& label : call.inputs) {
            at(label, [&] { graph_.connect(port_labelled(label.text, reader), node, input++); });
            if (const auto number = input_number(label.text)) {
                labelled_inputs_.insert(*number);
            }
        }
        at(call.filter, [&] {
            if (call.follows_comma) {
                const auto labelled = static_cast<uint32_t>(calls_[node - 1].outputs.size());
                for (uint32_t i = labelled; i < graph_.nodes()[node - 1].output_count(); ++i) {
                    graph_.connect({node - 1, i}, node, input++);
                }
            }
            for (; input < reader.inputs.size() && !reader.input_info()[input].is_optional;
                 ++input) {
                graph_.connect(next_unused_input(), node, input);
            }
        });
    }

    /// A node that is told nothing of its inputs takes whatever further ones the caller gives.
    void connect_optional_inputs(uint32_t node) {
        // A compute shader may have only a buffer that it changes.
        const uint32_t first = graph_.nodes()[node].filter->program.compute ? 0 : 1;
        for (uint32_t input = first; input < graph_.nodes()[node].inputs.size(); ++input) {
            if (graph_.nodes()[node].input_info()[input].is_optional) {
                graph_.connect(next_unused_input(), node, input);
            }
        }
    }

    Port next_unused_input() {
        while (labelled_inputs_.contains(next_input_)) {
            ++next_input_;
        }
        return {Port::graph_input, next_input_++};
    }

    std::string_view text_;
    const Scope& scope_;
    const Filter* composite_;
    std::vector<Call> calls_;
    Graph graph_;
    std::map<std::string, Port> labels_;
    std::set<uint32_t> labelled_inputs_;
    uint32_t next_input_ = 0;
};

} // namespace

Graph parse_graph_text(std::string_view text, const Scope& scope, const Filter* composite) {
    return TextReader(text, scope, composite).read();
}

uint32_t add_node_from_text(Graph& graph, const std::string& name, std::string_view text,
                            const Scope& scope) {
    check_text_size(text);
    return TextReader(text, scope, nullptr).add_only_node(graph, name);
}

Graph load_graph(std::string_view text, const Scope& scope) {
    check_text_size(text);
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    const std::string_view start =
        text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    const bool is_json =
        start.starts_with('{') || start.starts_with("//") || start.starts_with("/*");
    return is_json ? parse_graph_json(text, scope) : parse_graph_text(text, scope);
}

} // namespace pxw::graph
