"""Reading and writing. Nothing in the algorithms imports this.

images, tiff, decoded                  `load_image`
annotations                            `load_labels`, truths and results
berkeley                               the data set
segment_folder, segment_outputs        `seglib segment`
score_folder, pairing, score_outputs   `seglib score`
folders                                finding files, and writing them whole
"""
