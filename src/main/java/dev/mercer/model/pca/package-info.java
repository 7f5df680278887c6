/** The block Krylov solver behind exact kernel PCA. */
package dev.mercer.model.pca;
