"""Autocovariances of many series at once. Arrays are series x chain x draw."""

import numpy as np

from mcmc_tui.marginal import Floats

# Up to this lag, matrix products beat a Fourier transform of the whole series.
_MOST_PRODUCT_LAGS = 256


def autocovariance(series: Floats, lags: int) -> Floats:
    """Series x lag, for lags 0 to `lags` - 1: about each chain's own mean, averaged over chains."""
    _, chains, draws = series.shape
    few = lags <= _MOST_PRODUCT_LAGS and 8 * lags <= draws
    return (_by_products if few else _by_transform)(series, lags) / (chains * draws)


def _by_products(series: Floats, lags: int) -> Floats:
    """Cut the chains into pieces of `lags` draws: two draws less far apart share a piece or are in neighbours."""
    count, _, draws = series.shape
    # A whole piece of zeros keeps each chain from the next.
    padded = _centred(series, (-(-draws // lags) + 1) * lags)
    pieces = padded.reshape(count, -1, lags)
    left = pieces[:, :-1].transpose(0, 2, 1)
    products = np.concatenate([left @ pieces[:, :-1], left @ pieces[:, 1:]], axis=2)
    offset = np.arange(lags)[:, None]
    return products[:, offset, offset + offset.T].sum(axis=1)


def _by_transform(series: Floats, lags: int) -> Floats:
    size = _fast_length(series.shape[2] + lags)
    power = np.zeros((len(series), size // 2 + 1))
    for chain in range(series.shape[1]):
        spectrum = np.fft.rfft(_centred(series[:, chain], size))
        power += spectrum.real**2 + spectrum.imag**2
    return np.fft.irfft(power, size)[:, :lags]


def _centred(series: Floats, length: int) -> Floats:
    """Less its mean along the last axis, and padded with zeros to `length`."""
    padded = np.zeros((*series.shape[:-1], length))
    np.subtract(series, series.mean(axis=-1, keepdims=True), out=padded[..., : series.shape[-1]])
    return padded


def _fast_length(least: int) -> int:
    return min(factor << (-(-least // factor) - 1).bit_length() for factor in (2, 6, 10))
