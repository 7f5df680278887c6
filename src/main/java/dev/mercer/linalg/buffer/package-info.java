/** Views of arrays as matrices, scratch memory, and checks of matrix arguments. */
package dev.mercer.linalg.buffer;
