#pragma once

#include "glsl/filter_program.h"
#include "glsl/source_file.h"

/// Reads the tags of doc comments. What is left of a comment is the description.
namespace pxw::glsl {

struct InputLine {
    Location where;
    Input input;
};

/// Fills in the description, the tags and the graph. Gives the `Input:` lines.
std::vector<InputLine> describe_filter(const DocComment& comment, FilterProgram& program);

/// The parameter already has its variable, and says whether it is a list.
void describe_parameter(const DocComment& comment, Parameter& parameter);

/// Gives the value of a `Past:` tag, or nothing.
std::string describe_input(const DocComment& comment, Input& input);

/// The lines as one.
std::string joined(const DocComment& comment);

} // namespace pxw::glsl
