# Run as a script: writes the files under FOLDER into the C++ source OUTPUT.
file(GLOB paths RELATIVE ${FOLDER} ${FOLDER}/*/*.glsl)
set(texts "")
set(entries "")
set(index 0)
foreach(path IN LISTS paths)
    cmake_path(GET path PARENT_PATH family)
    cmake_path(GET path STEM name)
    file(READ ${FOLDER}/${path} bytes HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    string(APPEND texts "constexpr char text_${index}[] = {${bytes}0};\n")
    string(APPEND entries "    {\"${family}\", \"${name}\", text_${index}},\n")
    math(EXPR index "${index} + 1")
endforeach()

file(GLOB shaping ${FOLDER}/*/*.glsl ${FOLDER}/../src/glsl/* ${FOLDER}/../src/ir/*)
set(digest "${TOOLS}")
foreach(path IN LISTS shaping)
    file(SHA256 ${path} of_file)
    string(SHA256 digest "${digest}${of_file}")
endforeach()

file(WRITE ${OUTPUT} "#include \"graph/embedded_filters.h\"
namespace pxw::graph {
${texts}constexpr EmbeddedFile files[] = {
${entries}};
std::span<const EmbeddedFile> embedded_filter_files() { return files; }
std::string_view built_in_digest() { return \"${digest}\"; }
}
")
