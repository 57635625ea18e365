"""Paper 2's method: a normalized cut of the graph of chunks.

Read `seglib.reference.cuts` first. It has the chunks and the cut; contours and affinities exist only here.

chunk_cut    `chunk_ncut`, and `ChunkCut`, which holds its stages
setting      the choices that the paper leaves open
affinity     chunks and contours -> the matrix W
spectral     W -> eigenvectors, and `normalized_cut` for any graph
eigen        the solvers behind it
blas         keeps their small products on one thread
discretise   eigenvectors -> classes
specks       a clean-up of the classes, which is ours
"""
