// Completion scripts. Back ends are asked for at the key press, so that only usable ones come up.
#include "commands.h"
#include "console.h"
#include "replace_all.h"
#include "usage.h"

#include <pixweld/pixweld.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cli {
namespace {

enum class Offer : uint8_t { Nothing, Files, Folders, Choices, Backends, Graph, Filter };

Offer offer_for(const OptionUsage& option) {
    const std::string& name = option.names.empty() ? option.operand : option.names.back();
    const bool has_choices =
        !option.value.empty() && std::none_of(option.value.begin(), option.value.end(),
                                              [](char c) { return c >= 'A' && c <= 'Z'; });
    return name == "--filters"        ? Offer::Graph
           : name == "name"           ? Offer::Filter
           : name == "--backend"      ? Offer::Backends
           : option.value == "FILE"   ? Offer::Files
           : option.value == "FOLDER" ? Offer::Folders
           : has_choices              ? Offer::Choices
                                      : Offer::Nothing;
}

std::string choices_of(const OptionUsage& option) { return replace_all(option.value, "|", " "); }

/// Takes the output of `pixweld devices`, and is the same in each shell.
constexpr const char* usable_backends = R"(sed -n 's/^\([a-z0-9]\{1,\}\)  *[0-9]*: .*/\1/p')";

std::string fill_in(const std::string& script, const std::string& commands) {
    std::vector<std::string> filters = pixweld::list_filters();
    filters.insert(filters.end(), {"lut", "shader"}); // These load a filter.
    return replace_all(replace_all(replace_all(script, "@USABLE@", usable_backends), "@FILTERS@",
                                   fmt::to_string(fmt::join(filters, " "))),
                       "@COMMANDS@", commands);
}

constexpr const char* bash_frame =
    R"sh(# Completion for bash 4 and later. Made by `pixweld completion bash`.

_pixweld_offer() {
    local choice
    for choice in $1; do
        [[ $choice == "$current"* ]] && COMPREPLY+=("${word%"$current"}$choice")
    done
}

_pixweld_filters() {
    _pixweld_offer '@FILTERS@'
}

_pixweld_graph() {
    current=${current##*[],;\"\']}
    if [[ $current == *file=* ]]; then
        compopt -o default
    else
        compopt -o nospace
        _pixweld_filters
    fi
}

_pixweld_backends() {
    _pixweld_offer "$("${words[0]/#\~/$HOME}" devices 2>/dev/null | @USABLE@ | uniq)"
}

_pixweld() {
    # Bash cuts words at = and : too. `words` has them whole, and `word` is the part to replace.
    local IFS=$' \t\n' word=$2 words=() rest=" ${COMP_LINE:0:COMP_POINT}" piece
    for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
        [[ $rest == [[:space:]]* ]] && words+=('')
        rest=${rest#"${rest%%[![:space:]]*}"}
        words[${#words[@]}-1]+=${rest:0:${#piece}}
        rest=${rest:${#piece}}
    done
    local current=${words[${#words[@]}-1]} option=${words[${#words[@]}-2]} command=
    ((${#words[@]} > 2)) && command=${words[1]}
    if [[ $current == --*=* ]]; then
        option=${current%%=*} current=${current#*=}
    fi
    COMPREPLY=()
    case "$command $option ${current:0:1}" in
@COMMANDS@    esac
    return 0
}

complete -F _pixweld pixweld
)sh";

std::string bash_action(const OptionUsage& option) {
    switch (offer_for(option)) {
    case Offer::Files: return "compopt -o default";
    case Offer::Folders: return "compopt -o dirnames";
    case Offer::Choices: return fmt::format("_pixweld_offer '{}'", choices_of(option));
    case Offer::Backends: return "_pixweld_backends";
    case Offer::Graph: return "_pixweld_graph";
    case Offer::Filter: return "_pixweld_filters";
    case Offer::Nothing: break;
    }
    return ":";
}

/// An option's value, then the options' names, then the operand.
std::string bash_cases(const std::string& command, const std::vector<OptionUsage>& options) {
    std::string cases;
    std::string operand_case;
    std::vector<std::string> names;
    for (const OptionUsage& option : options) {
        names.insert(names.end(), option.names.begin(), option.names.end());
        if (!option.operand.empty()) {
            operand_case = fmt::format("    '{} '*) {} ;;\n", command, bash_action(option));
        } else if (!option.value.empty()) {
            const std::string between = fmt::format(" '* | '{} ", command);
            cases += fmt::format("    '{} {} '*) {} ;;\n", command,
                                 fmt::join(option.names, between), bash_action(option));
        }
    }
    return fmt::format("{}    '{} '*' -') _pixweld_offer '{}' ;;\n{}", cases, command,
                       fmt::join(names, " "), operand_case);
}

std::string bash_script(const Usage& usage) {
    std::string cases;
    std::vector<std::string> names;
    for (const CommandUsage& command : usage.commands) {
        cases += bash_cases(command.name, command.options);
        names.push_back(command.name);
    }
    return fill_in(bash_frame,
                   fmt::format("{}{}    ' '*) _pixweld_offer '{}' ;;\n", cases,
                               bash_cases("", usage.program.options), fmt::join(names, " ")));
}

constexpr const char* zsh_frame = R"sh(#compdef pixweld
# Made by `pixweld completion zsh`.

_pixweld_filters() {
    compadd "$@" -- @FILTERS@
}

_pixweld_graph() {
    compset -P '*[],;]'
    if compset -P '*file='; then
        _files
    else
        _pixweld_filters -S ''
    fi
}

_pixweld_backends() {
    compadd "$@" -- $(${~program} devices 2>/dev/null | @USABLE@)
}

_pixweld() {
    local program=$words[1] command=
    if ((CURRENT > 2)); then
        shift words
        ((CURRENT--))
        command=$words[1]
    fi
    case $command in
@COMMANDS@    esac
}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
    _pixweld "$@"
else
    compdef _pixweld pixweld
fi
)sh";

/// For a part of an _arguments spec, which stands in single quotes.
std::string zsh_text(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped += std::string_view("\\[]:\"$`").find(c) != std::string_view::npos ? "\\" : "";
        escaped += c == '\'' ? "'\\''" : std::string(1, c);
    }
    return escaped;
}

std::string zsh_action(const OptionUsage& option) {
    switch (offer_for(option)) {
    case Offer::Files: return "_files";
    case Offer::Folders: return "_files -/";
    case Offer::Choices: return fmt::format("({})", choices_of(option));
    case Offer::Backends: return "_pixweld_backends";
    case Offer::Graph: return "_pixweld_graph";
    case Offer::Filter: return "_pixweld_filters";
    case Offer::Nothing: break;
    }
    return " ";
}

std::string zsh_specs(const CommandUsage& command) {
    std::string specs;
    for (const OptionUsage& option : command.options) {
        const std::string value =
            option.value.empty()
                ? ""
                : fmt::format(":{}:{}", zsh_text(option.value), zsh_action(option));
        for (const std::string& name : option.names) {
            specs += fmt::format(" \\\n        '*{}{}[{}]{}'", name,
                                 !value.empty() && name.starts_with("--") ? "=" : "",
                                 zsh_text(option.help), value);
        }
        if (!option.operand.empty()) {
            specs += fmt::format(" \\\n        '{}{}'", option.takes_many ? "*" : "1", value);
        }
    }
    return specs;
}

std::string zsh_script(const Usage& usage) {
    std::string cases;
    std::string names;
    for (const CommandUsage& command : usage.commands) {
        cases += fmt::format("    {}) _arguments -S{} ;;\n", command.name, zsh_specs(command));
        names += fmt::format(" {}\\:\"{}\"", command.name, zsh_text(command.help));
    }
    return fill_in(zsh_frame,
                   fmt::format("{}    '') _arguments{} \\\n        '1:command:(({}))' ;;\n", cases,
                               zsh_specs(usage.program), names));
}

constexpr const char* fish_frame = R"sh(# Made by `pixweld completion fish`.

function __pixweld_command_is
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end

function __pixweld_filters
    printf '%s\n' @FILTERS@
end

function __pixweld_graph
    set -l text (commandline -ct | string unescape | string replace -r -- '^(--filters=|-f)' '')
    set -l before (string replace -r -- '[^],;]*$' '' "$text")
    printf '%s\n' "$before"(__pixweld_filters)
end

function __pixweld_backends
    set -l words (commandline -opc)
    $words[1] devices 2>/dev/null | @USABLE@
end

complete -c pixweld -f
@COMMANDS@)sh";

std::string fish_text(const std::string& text) {
    return "'" + replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string fish_action(const OptionUsage& option) {
    switch (offer_for(option)) {
    case Offer::Files: return " -F";
    case Offer::Folders: return " -f -a '(__fish_complete_directories)'";
    case Offer::Choices: return fmt::format(" -f -a '{}'", choices_of(option));
    case Offer::Backends: return " -f -a '(__pixweld_backends)'";
    case Offer::Graph: return " -f -a '(__pixweld_graph)'";
    case Offer::Filter: return " -f -a '(__pixweld_filters)'";
    case Offer::Nothing: break;
    }
    return option.value.empty() ? "" : " -f";
}

std::string fish_start(const std::string& command) {
    return fmt::format("complete -c pixweld -n '__pixweld_command_is \"{}\"'", command);
}

std::string fish_lines(const std::string& command, const std::vector<OptionUsage>& options) {
    std::string lines;
    for (const OptionUsage& option : options) {
        lines += fish_start(command);
        for (const std::string& name : option.names) {
            lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
        }
        lines += fmt::format("{}{} -d {}\n",
                             option.operand.empty() && !option.value.empty() ? " -r" : "",
                             fish_action(option), fish_text(option.help));
    }
    return lines;
}

std::string fish_script(const Usage& usage) {
    std::string lines = fish_lines("", usage.program.options);
    for (const CommandUsage& command : usage.commands) {
        lines += fmt::format("{} -a {} -d {}\n{}", fish_start(""), command.name,
                             fish_text(command.help), fish_lines(command.name, command.options));
    }
    return fill_in(fish_frame, lines);
}

} // namespace

void completion_command(const Options& options) {
    const Usage usage = describe_usage();
    print(options.shell == Shell::Bash  ? bash_script(usage)
          : options.shell == Shell::Zsh ? zsh_script(usage)
                                        : fish_script(usage));
}

} // namespace cli
