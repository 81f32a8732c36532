/// Applies GPUImage's Amatorka look. Its table is not part of pixweld: give it as the second input.
/// GPUImage: GPUImageAmatorkaFilter.
/// Input: source. The picture.
/// Input: table. The file lookup_amatorka.png from GPUImage's framework/Resources. Table.
/// Graph: [0][1]lookup
