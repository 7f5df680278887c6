/** The internal interface of a fitted feature map, for the packages that build models on one. Not exported. */
package dev.mercer.features.spi;
