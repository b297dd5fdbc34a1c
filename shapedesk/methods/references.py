"""Every work that a methods paragraph can cite, by the words with which it is cited."""

REFERENCES = {
    "Anderson 2001": "Anderson, M. J. (2001). A new method for non-parametric multivariate analysis of "
    "variance. Austral Ecology 26, 32–46",
    "Anderson 2006": "Anderson, M. J. (2006). Distance-based tests for homogeneity of multivariate "
    "dispersions. Biometrics 62, 245–253",
    "Benjamini and Hochberg 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery "
    "rate: a practical and powerful approach to multiple testing. Journal of the Royal Statistical Society, "
    "Series B 57, 289–300",
    "Benn et al. 2017": "Benn, J., Marsland, S., McLachlan, R. I., Modin, K. and Verdier, O. (2017). "
    "Currents and finite elements as tools for shape space. arXiv:1702.02780",
    "Gower 1966": "Gower, J. C. (1966). Some distance properties of latent root and vector methods used in "
    "multivariate analysis. Biometrika 53, 325–338",
    "Kendall 1984": "Kendall, D. G. (1984). Shape manifolds, Procrustean metrics, and complex projective "
    "spaces. Bulletin of the London Mathematical Society 16, 81–121",
    "Kuhl and Giardina 1982": "Kuhl, F. P. and Giardina, C. R. (1982). Elliptic Fourier features of a "
    "closed contour. Computer Graphics and Image Processing 18, 236–258",
    "Lohmann 1983": "Lohmann, G. P. (1983). Eigenshape analysis of microfossils: a general morphometric "
    "procedure for describing changes in shape. Mathematical Geology 15, 659–672",
    "Marsland and Shardlow 2017": "Marsland, S. and Shardlow, T. (2017). Langevin equations for landmark "
    "image registration with uncertainty. SIAM Journal on Imaging Sciences 10, 782–807",
    "Nadeau and Bengio 2003": "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. "
    "Machine Learning 52, 239–281",
    "Ravi et al. 2024": "Ravi, N. et al. (2024). SAM 2: Segment Anything in Images and Videos. "
    "arXiv:2408.00714",
    "Rousseeuw 1987": "Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the interpretation and "
    "validation of cluster analysis. Journal of Computational and Applied Mathematics 20, 53–65",
    "Saitou and Nei 1987": "Saitou, N. and Nei, M. (1987). The neighbor-joining method: a new method for "
    "reconstructing phylogenetic trees. Molecular Biology and Evolution 4, 406–425",
    "Salili-James et al. 2022": "Salili-James, A. et al. (2022). Classifying organisms and artefacts by "
    "their outline shapes. Journal of the Royal Society Interface 19, 20220493. doi:10.1098/rsif.2022.0493",
    "Srivastava et al. 2011": "Srivastava, A., Klassen, E., Joshi, S. H. and Jermyn, I. H. (2011). Shape "
    "analysis of elastic curves in Euclidean spaces. IEEE Transactions on Pattern Analysis and Machine "
    "Intelligence 33, 1415–1428",
    "Van Hecke 2011": "Van Hecke, T. (2011). Teaching PCA through letter recognition. Creative Education 2, "
    "292–295",
    "Wang et al. 2014": "Wang, X., Feng, B., Bai, X., Liu, W. and Latecki, L. J. (2014). Bag of contour "
    "fragments for robust shape classification. Pattern Recognition 47, 2116–2125",
    "Wilson 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical "
    "inference. Journal of the American Statistical Association 22, 209–212",
}


def references_in(text: str) -> list[str]:
    return [reference for citation, reference in REFERENCES.items() if citation in text]
