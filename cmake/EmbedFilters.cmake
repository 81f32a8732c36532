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
file(WRITE ${OUTPUT} "#include \"graph/embedded_filters.h\"
namespace pxw::graph {
${texts}constexpr EmbeddedFile files[] = {
${entries}};
std::span<const EmbeddedFile> embedded_filter_files() { return files; }
}
")
