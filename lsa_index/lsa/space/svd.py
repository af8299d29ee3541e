"""An exact truncated SVD, the same on every run."""

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.store import Array

DENSE_SIDE = 1500  # up to this many terms or documents, LAPACK on the Gram matrix is quickest
NOISE = 1e-6  # of the largest singular value: smaller ones are taken as zero
BLOCK = 16  # wider blocks use the processor better, and need more steps
TOLERANCE = 1e-4  # of each residual; the error of a singular value is about its square
SINGLE_PRECISION = 1e-4  # squares that span more than this need double precision


def truncated_svd(matrix: csr_array, rank: int) -> tuple[Array, Array]:
    """U (terms x k) and the singular values, of a matrix with a row for each document.

    k is below `rank` if the matrix has no more.
    """
    matrix = matrix.astype(np.float64)
    side = min(matrix.shape)
    if not matrix.count_nonzero():
        return np.zeros((matrix.shape[1], 0)), np.zeros(0)
    tall = matrix if matrix.shape[1] == side else csr_array(matrix.T)
    if side <= DENSE_SIDE or 4 * rank > side:
        squares, vectors = np.linalg.eigh((tall.T @ tall).toarray())
    else:
        squares, vectors = _block_lanczos(tall.astype(np.float32), rank)
        if squares.min() < SINGLE_PRECISION * squares.max():
            squares, vectors = _block_lanczos(tall, rank)
    order = np.argsort(-squares, kind="stable")[:rank]
    order = order[squares[order] > NOISE**2 * squares.max()]
    values, basis = np.sqrt(squares[order]), vectors[:, order]
    if tall is not matrix:
        basis = tall @ basis / values
    # A singular vector's sign is arbitrary, so fix it.
    signs = np.sign(basis[np.abs(basis).argmax(axis=0), np.arange(len(values))])
    return np.ascontiguousarray(basis * signs), values


def _block_lanczos(tall: csr_array, rank: int) -> tuple[Array, Array]:
    """The leading eigenpairs of the Gram matrix, iterated until every residual is small.

    Working in blocks is twice as fast as PROPACK here. It also works for a matrix of low rank: when
    the Krylov space is exhausted, a little noise lets the iteration continue.
    """
    side, random = tall.shape[1], np.random.default_rng(0)
    wide = csr_array(tall.T)
    basis = np.empty((0, side), tall.dtype)
    projected = np.zeros((0, 0))
    block = random.normal(size=(BLOCK, side)).astype(tall.dtype)
    size, check_at = 0, 3 * rank + BLOCK
    while True:
        if size + BLOCK > len(basis):
            room = max(4 * rank, size) + BLOCK
            basis, projected = np.pad(basis, ((0, room), (0, 0))), np.pad(projected, (0, room))
        block = _orthonormal(block, basis[:size], random)[: side - size]
        start, size = size, size + len(block)
        basis[start:size] = block
        block = np.ascontiguousarray((wide @ (tall @ block.T)).T)
        projected[start:size, :size] = overlap = block @ basis[:size].T
        block -= overlap @ basis[:size]
        if size >= min(check_at, side):
            squares, small = np.linalg.eigh(projected[:size, :size])
            squares, small = squares[-rank:], small[:, -rank:].astype(tall.dtype)
            residuals = np.linalg.norm(small[start:size].T @ block, axis=1)
            floor = 10 * np.finfo(tall.dtype).eps * squares[-1]
            if size == side or (residuals <= TOLERANCE * squares + floor).all():
                return squares, (small.T @ basis[:size]).T.astype(np.float64)
            check_at = size + max(rank // 2, 4 * BLOCK)


def _orthonormal(block: Array, basis: Array, random: np.random.Generator) -> Array:
    """Orthonormal rows that span `block`, at right angles to `basis`."""
    # The noise is far below the tolerance. It gives a direction to a row that has become zero.
    noise = np.finfo(block.dtype).eps * (np.abs(block).max() or 1)
    block = block + noise * random.standard_normal(block.shape, dtype=block.dtype)
    while True:
        block = np.linalg.qr(block.T)[0].T
        overlap = block @ basis.T
        block -= overlap @ basis
        if np.abs(overlap).max(initial=0) < np.sqrt(np.finfo(block.dtype).eps):
            return np.asarray(block)
