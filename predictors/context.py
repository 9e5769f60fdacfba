"""Context: what a window cannot show about its site's place on the transcript.

An estimator with `uses_context = True` gets a DataFrame of `sequence` and these columns, which
count nucleotides of the spliced transcript. What is unknown is NaN.
"""

# Known for a whole mRNA. The codon distances are negative upstream of the codon's first base.
MRNA_COLUMNS = ("to_5prime_end", "to_3prime_end", "from_start_codon", "from_stop_codon")
# Known for a placed transcript. The first exon has no previous junction, nor the last a next one.
EXON_COLUMNS = (
    "to_previous_junction",
    "to_next_junction",
    "exon_length",
    "is_first_exon",
    "is_last_exon",
)
CONTEXT_COLUMNS = (*MRNA_COLUMNS, *EXON_COLUMNS)

# How much is known, from the poorest level to the richest.
LEVELS = {"none": (), "mrna": MRNA_COLUMNS, "exons": CONTEXT_COLUMNS}
