/// Applies GPUImage's Soft Elegance look: a grade, a glow and another grade. Its two tables are not
/// part of pixweld: give them as further inputs.
/// GPUImage: GPUImageSoftEleganceFilter.
/// Input: source. The picture.
/// Input: table_1. The file lookup_soft_elegance_1.png from GPUImage's framework/Resources. Table.
/// Input: table_2. The file lookup_soft_elegance_2.png from GPUImage's framework/Resources. Table.
/// Graph: [0][1]lookup[graded];
/// Graph: [graded]gaussian_blur=10[glow];
/// Graph: [graded][glow]alpha_blend=0.14[softened];
/// Graph: [softened][2]lookup
