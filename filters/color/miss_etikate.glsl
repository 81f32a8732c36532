/// Applies GPUImage's Miss Etikate look. Its table is not part of pixweld: give it as the second
/// input.
/// GPUImage: GPUImageMissEtikateFilter.
/// Input: source. The picture.
/// Input: table. The file lookup_miss_etikate.png from GPUImage's framework/Resources. Table.
/// Graph: [0][1]lookup
