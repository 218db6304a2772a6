# Liu's own corpus, WMT News Crawl 2009: a download of several gigabytes.
method: {}
table_1: {corpus: news2009-en, dim: 200, benchmarks: [english], vocabularies: [30000, 0]}
readings: {corpora: [news2009-en], vocabularies: [10000, 30000, 100000], benchmark: english, dim: 200}
sentiment: {corpus: news2009-en, dim: 200}
german: {corpus: news2009-de, fraction: 1.0, dim: 200}
affix_map: {corpus: news2009-en, dim: 200, words: 3000}
gender_offsets: {corpus: news2009-en, dim: 200}
sweeps:
  corpus: news2009-en
  dim: 200
  fractions: [0.2, 0.4, 0.6, 0.8, 1.0]
  windows: [1, 2, 3, 4, 5]
  dims: [50, 100, 150, 200, 250]
results: {}
