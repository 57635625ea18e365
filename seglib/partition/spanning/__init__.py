"""Paper 1's methods, which follow a minimum spanning tree. Read `seglib.reference` first.

calls     `kruskal`, `prim2` and `prim1`: image -> graph -> forest -> labels
forest    the union-find forest that holds the regions
kruskal   Algorithm K's kernel
batches   its edges in order, less most of those inside a region
prim      the kernel that grows a region, for P2 and P1
small     the `min_size` pass
partial   `grow` and `regions`, which segment only a part of an image
"""
