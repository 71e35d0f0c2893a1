"""Writes many forms of one hill with GDAL into a folder, and what GDAL reads back from each.

forms.json lists them; NAME.f64 holds each one's values, north up, with NaN for no data.
"""
import itertools
import json
import os
import re
import sys

import numpy as np
from osgeo import gdal, gdal_array, osr

gdal.UseExceptions()
gdal.PushErrorHandler("CPLQuietErrorHandler")
os.chdir(sys.argv[1])

WIDTH, HEIGHT = 75, 53
rows, cols = np.mgrid[0:HEIGHT, 0:WIDTH]
HILL = 120 * np.exp(-((cols - 25) ** 2 + (rows - 18) ** 2) / 400)
HILL += np.random.default_rng(1).uniform(0, 5, HILL.shape)
UTM = (500000, 30, 0, 5000000, 0, -20)
TILES = ["TILED=YES", "BLOCKXSIZE=32", "BLOCKYSIZE=16"]
US_FOOT = 1200 / 3937
forms = []


def system(text):
    srs = osr.SpatialReference()
    srs.SetFromUserInput(text)
    srs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return srs


def dataset(kind="float32", crs="EPSG:32610", transform=UTM, nodata=None, bands=1, values=None):
    if values is None:
        values = HILL if kind in ("uint8", "int8") else HILL * 170 - (9000 if kind[0] != "u" else 0)
    values = values.astype(kind)
    if nodata is not None:
        values[5:9, 60:] = nodata
    code = gdal_array.NumericTypeCodeToGDALTypeCode(np.dtype(kind))
    made = gdal.GetDriverByName("MEM").Create("", values.shape[1], values.shape[0], bands, code)
    for n in range(bands):
        made.GetRasterBand(n + 1).WriteArray(np.roll(values, 7 * n, 1))
        if nodata is not None:
            made.GetRasterBand(n + 1).SetNoDataValue(nodata)
    if transform:
        made.SetGeoTransform(transform)
    if crs:
        made.SetSpatialRef(system(crs))
    return made


def ground_cell(srs, transform, size):
    """The chords across the centre cell, from PROJ; in a projection true to 1%, the cell's sides."""
    shape = f"+a={srs.GetSemiMajor()} +b={srs.GetSemiMinor()}"
    to_space = osr.CoordinateTransformation(system(f"+proj=longlat {shape}"), system(f"+proj=geocent {shape}"))
    angles = srs.CloneGeogCS()
    angles.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    to_angles = osr.CoordinateTransformation(srs, angles)

    def at(across, down):
        point = gdal.ApplyGeoTransform(transform, size[0] / 2 + across, size[1] / 2 + down)
        place = np.array(to_angles.TransformPoint(*point)[:2]) * np.degrees(angles.GetAngularUnits())
        return np.array(to_space.TransformPoint(*place, 0))

    chords = [np.linalg.norm(at(0.5, 0) - at(-0.5, 0)), np.linalg.norm(at(0, 0.5) - at(0, -0.5))]
    if srs.IsGeographic() or re.search("Pseudo|Web", srs.GetName()):
        return chords
    sides = [abs(transform[n]) * srs.GetLinearUnits() for n in (1, 5)]
    return sides if np.allclose(chords, sides, rtol=0.01, atol=0) else chords


def record(name, band=1, masked=True, place=None, **expected):
    """`place` is how many metres from GDAL's a position may be."""
    read = gdal.Open(name)
    layer = read.GetRasterBand(band)
    values = layer.ReadAsArray().astype("float64")
    if masked:
        values[layer.GetMaskBand().ReadAsArray() == 0] = np.nan
    values = values * (layer.GetScale() or 1) + (layer.GetOffset() or 0)
    transform, srs = read.GetGeoTransform(can_return_null=True), read.GetSpatialRef()
    size = [read.RasterXSize, read.RasterYSize]
    form = {"name": name, "size": size, "channel": "rgb"[band - 1], **expected}
    if transform:
        values = values[::-1] if transform[5] > 0 else values
        x, y = gdal.ApplyGeoTransform(transform, *size)
        form["bounds"] = [transform[0], min(y, transform[3]), x, max(y, transform[3])]
    if transform and srs and not srs.IsLocal():
        srs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
        form["cell"] = ground_cell(srs, transform, size)
    if place:
        target = system("EPSG:4326") if srs.GetSemiMajor() > 6e6 else srs.CloneGeogCS()
        target.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
        y = form["bounds"][3] - 20.5 * abs(transform[5])
        point = transform[0] + 30.5 * transform[1], y
        lon, lat, _ = osr.CoordinateTransformation(srs, target).TransformPoint(*point)
        form["place"] = {"lat": lat, "lon": lon, "cell": [30, 20], "metres": place}
    values.tofile(name + ".f64")
    forms.append(form)


def save(name, made, options=(), driver="GTiff", refused=None, **expected):
    """`refused` is a word of the reason; with `gdal=True`, it is so only where GDAL is missing."""
    gdal.GetDriverByName(driver).CreateCopy(name, made, options=list(options))
    if refused and not expected.get("gdal"):
        forms.append({"name": name, "refused": refused})
    else:
        record(name, refused=refused, **expected)


def storage():
    kinds = ["uint8", "int16", "uint16", "int32", "uint32", "int64", "float32", "float64"]
    codecs = ["NONE", "PACKBITS", "LZW", "DEFLATE", "ZSTD", "LERC", "LERC_DEFLATE", "LERC_ZSTD"]
    for n, (kind, codec, order) in enumerate(itertools.product(kinds, codecs, ["LITTLE", "BIG"])):
        if codec.startswith("LERC") and (kind == "int64" or (kind[0] == "f" and order == "BIG")):
            continue
        predictors = [1, 2, 3] if kind[0] == "f" else [1, 2]
        for predictor in predictors if codec in ("LZW", "DEFLATE", "ZSTD") else [1]:
            if predictor == 3 and order == "BIG":
                continue  # libtiff can't read back what it writes here
            options = [f"COMPRESS={codec}", f"ENDIANNESS={order}", f"PREDICTOR={predictor}"]
            options += TILES if (n + predictor) % 3 else ["BLOCKYSIZE=7"]
            options += ["BIGTIFF=YES"] if n % 5 == 0 else []
            made = dataset(kind, nodata=float("nan") if kind[0] == "f" else 255)
            save(f"{kind}-{codec}-{order}-{predictor}.tif", made, options)
    for codec in ["NONE", "DEFLATE"]:
        for order in ["LITTLE", "BIG"]:
            options = ["NBITS=16", f"COMPRESS={codec}", f"ENDIANNESS={order}"]
            save(f"half-{codec}-{order}.tif", dataset(), options)
    save("half-predicted.tif", dataset(), ["NBITS=16", "COMPRESS=LZW", "PREDICTOR=3"])
    save("signed-bytes.tif", dataset("uint8"), ["PIXELTYPE=SIGNEDBYTE"])
    for bits in [1, 4, 7, 12]:
        kind = "uint8" if bits < 8 else "uint16"
        save(f"bits-{bits}.tif", dataset(kind, values=HILL * 37 % 2**bits), [f"NBITS={bits}"])
    tall = np.tile(HILL, (30, 1)) * 9
    save("many-strips-big.tif", dataset("int16", values=tall), ["ENDIANNESS=BIG", "BLOCKYSIZE=1"])
    for codec in ["NONE", "LZW"]:
        save(f"one-strip-{codec}.tif", dataset(values=tall), [f"COMPRESS={codec}", "BLOCKYSIZE=9999"])
    save("lzw-flat.tif", dataset(values=tall * 0 + 7), ["COMPRESS=LZW", "BLOCKYSIZE=9999"])
    save("lerc-lossy.tif", dataset(), ["COMPRESS=LERC", "MAX_Z_ERROR=0.5"])
    save("cog.tif", dataset(values=np.tile(HILL, (6, 5)), nodata=-9999), ["BLOCKSIZE=64"], "COG")
    for interleave, codec in itertools.product(["PIXEL", "BAND"], ["NONE", "LZW", "LERC"]):
        options = [f"INTERLEAVE={interleave}", f"COMPRESS={codec}", *TILES]
        options += ["PREDICTOR=3"] if codec == "LZW" else []
        save(f"two-{interleave}-{codec}.tif", dataset(bands=2), options)
        save(f"five-{interleave}-{codec}.tif", dataset(bands=5), options, band=3)
    for codec in ["LZW", "LERC", "WEBP", "JPEG"]:
        slack = 2 if codec in ("JPEG", "WEBP") else 0
        save(f"rgb-{codec}.tif", dataset("uint8", bands=3), [f"COMPRESS={codec}"], band=2, slack=slack)
    save("rgba-lerc.tif", dataset("uint8", bands=4, values=HILL * 0 + 255), ["COMPRESS=LERC"])
    save("grey-jpeg.tif", dataset("uint8"), ["COMPRESS=JPEG", "BLOCKYSIZE=16"], slack=2)
    options = ["COMPRESS=JPEG", "PHOTOMETRIC=YCBCR", *TILES]
    save("ycbcr-jpeg.tif", dataset("uint8", bands=3), options, slack=2)
    save("lzma.tif", dataset(), ["COMPRESS=LZMA"], refused="LZMA", gdal=True)
    save("complex.tif", dataset("complex64"), refused="complex")
    save("bits-24.tif", dataset("uint32"), ["NBITS=24"], refused="24-bit")
    save("fax.tif", dataset("uint8", values=HILL > 50), ["NBITS=1", "COMPRESS=CCITTFAX4"], refused="fax", gdal=True)
    save("cmyk.tif", dataset("uint8", bands=4), ["PHOTOMETRIC=CMYK"], refused="CMYK", gdal=True)


def voids():
    for kind, nodata in [("int16", None), ("int16", -5), ("float32", float("nan")), ("float32", -9e9)]:
        values = HILL.copy()
        values[:32, :64] = nodata or 0
        made = dataset(kind, nodata=nodata, values=values)
        save(f"sparse-{kind}-{nodata}.tif", made, ["SPARSE_OK=YES", *TILES])
    for nodata in [0, -99999.9, -3.4028234663852886e38, float("-inf")]:
        save(f"nodata{nodata}.tif", dataset(nodata=nodata))
    save("nodata-int32.tif", dataset("int32", nodata=-2147483648))
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES")
    for name, options, driver in [("strips", [], "GTiff"), ("tiles", TILES, "GTiff"), ("cog", [], "COG")]:
        made = dataset()
        made.CreateMaskBand(gdal.GMF_PER_DATASET)
        made.GetRasterBand(1).GetMaskBand().WriteArray((HILL > 20) * 255)
        save(f"mask-{name}.tif", made, options, driver)
    gdal.Warp("alpha.tif", dataset("uint16"), dstSRS="EPSG:32611", dstAlpha=True)
    record("alpha.tif")
    made = dataset("uint8")
    table = gdal.ColorTable()
    table.CreateColorRamp(0, (255, 0, 0), 255, (0, 0, 255))
    made.GetRasterBand(1).SetColorTable(table)
    save("palette.tif", made)


def units():
    for name, crs in [("plain", "EPSG:32610"), ("compound", "EPSG:32610+5703")]:
        made = dataset("uint16", crs, nodata=0)
        made.GetRasterBand(1).SetScale(0.05)
        made.GetRasterBand(1).SetOffset(-400)
        save(f"scaled-{name}.tif", made, unit=1)
    for name, unit in [("ft", 0.3048), ("US survey foot", US_FOOT), ("cm", 0.01), ("metre", 1)]:
        made = dataset()
        made.GetRasterBand(1).SetUnitType(name)
        save(f"unit-{name}.tif", made, unit=unit)
    compounds = [("2927+6360", US_FOOT), ("2927+5703", 1), ("26910+8228", 0.3048), ("2222", 0.3048)]
    for (code, unit), version in itertools.product(compounds, ["1.0", "1.1"]):
        made = dataset(crs=f"EPSG:{code}")
        save(f"feet-{code}-{version}.tif", made, [f"GEOTIFF_VERSION={version}"], unit=unit)


def places():
    def near(crs, lon, lat, cell=30):
        target = system(crs)
        source = system("EPSG:4326") if target.GetSemiMajor() > 6e6 else target.CloneGeogCS()
        source.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
        x, y, _ = osr.CoordinateTransformation(source, target).TransformPoint(lon, lat)
        return dataset("int16", crs, (x, cell, 0, y, 0, -cell * 0.75))

    listed = [
        (4326, 179.99, -38, 1 / 3600), (4269, -100, 60, 0.001), (4277, -2, 53, 0.001),
        (4807, 3, 46, 0.001), (3857, 25, 68), (3395, 25, 20), (32733, 14, -20), (25832, 9, 50),
        (27700, -3, 55), (2056, 8, 46.5), (21781, 8, 46.5), (28992, 5, 52), (2154, 3, 45),
        (31467, 9, 49), (28407, 39, 55), (2193, 171, -43), (3035, 15, 60), (5070, -110, 40),
        (3031, 70, -75), (3413, -40, 72), (2927, -122, 46), (2263, -74, 41), (6677, 139.8, 36),
        (7855, 147, -37), (6350, -90, 35), (5514, 15, 50), (3067, 26, 65), (27572, 2, 46),
    ]
    for (code, *where), version in itertools.product(listed, ["1.0", "1.1"]):
        made = near(f"EPSG:{code}", *where)
        save(f"epsg-{code}-{version}.tif", made, [f"GEOTIFF_VERSION={version}"], place=15)
    for code, *where in listed:
        if code in (4807, 27572):
            continue  # GDAL can't place its own .prj files for the Paris meridian
        save(f"epsg-{code}.asc", near(f"EPSG:{code}", *where), driver="AAIGrid", place=300)
    spelled = [
        "tmerc +lat_0=10 +lon_0=21 +k=0.9 +x_0=1000 +y_0=500 +datum=WGS84",
        "tmerc +lon_0=21 +x_0=100000 +y_0=500 +datum=WGS84 +units=us-ft",
        "tmerc +lon_0=21 +datum=WGS84 +units=km",
        "utm +zone=34 +ellps=GRS80",
        "lcc +lat_1=40 +lat_2=60 +lat_0=45 +lon_0=15 +x_0=7000 +y_0=900 +datum=WGS84",
        "aea +lat_1=40 +lat_2=60 +lat_0=45 +lon_0=15 +x_0=7000 +datum=WGS84",
        "laea +lat_0=45 +lon_0=15 +y_0=7000 +datum=WGS84",
        "aeqd +lat_0=45 +lon_0=15 +datum=WGS84",
        "merc +lat_ts=30 +lon_0=15 +datum=WGS84",
        "merc +k=0.9 +lon_0=15 +datum=WGS84",
        "stere +lat_0=90 +lat_ts=70 +lon_0=-30 +datum=WGS84",
        "stere +lat_0=90 +k=0.99 +lon_0=10 +R=1737400",
        "eqc +lat_ts=30 +lon_0=15 +R=3396190",
        "sinu +lon_0=15 +R=3396190",
        "lcc +lat_1=30 +lat_0=30 +k_0=0.99 +lon_0=15 +x_0=7000 +datum=WGS84",
        "stere +lat_0=20 +lon_0=5 +k=0.99 +x_0=7000 +datum=WGS84",
        "sterea +lat_0=20 +lon_0=5 +k=0.99 +x_0=7000 +datum=WGS84",
        "cass +lat_0=45 +lon_0=19 +x_0=7000 +datum=WGS84",
        "ortho +lat_0=20 +lon_0=5 +R=1737400",
        "gnom +lat_0=20 +lon_0=5 +R=1737400",
        "mill +lon_0=5 +R=3396190",
        "poly +lat_0=45 +lon_0=19 +x_0=7000 +datum=WGS84",
        "eqdc +lat_1=20 +lat_2=30 +lat_0=25 +lon_0=15 +datum=WGS84",
        "cea +lat_ts=30 +lon_0=15 +datum=WGS84",
        "moll +lon_0=15 +R=3396190",
    ]
    for n, text in enumerate(spelled):
        cell = 0.03 if "=km" in text else 30
        save(f"spelled-{n}.tif", near(f"+proj={text}", 20, 50, cell), place=1)
    save("moon.tif", near("+proj=longlat +R=1737400", 20, 50, 0.01), place=1)
    save("esri-web.tif", near("EPSG:3857", 20, 50), ["GEOTIFF_KEYS_FLAVOR=ESRI_PE"], place=1)
    save("robinson.tif", near("ESRI:54030", 20, 50))
    save("south-up.tif", dataset(transform=(500000, 30, 0, 5000000, 0, 20)), TILES, place=1)
    save("east-360.tif", dataset(crs="EPSG:4326", transform=(250, 0.01, 0, 40, 0, -0.01)), place=1)
    made = dataset()
    made.SetMetadataItem("AREA_OR_POINT", "Point")
    save("points.tif", made, place=1)
    save("no-system.tif", dataset(crs=None), cell=[30, 20])
    save("nowhere.tif", dataset(crs=None, transform=None), cell=None)
    save("world-file.tif", dataset(crs=None), ["PROFILE=BASELINE", "TFW=YES"], cell=[30, 20])


def other_formats():
    degrees = (-122.5, 1 / 1200, 0, 46.25, 0, -1 / 1200)
    save("doubles.asc", dataset("float64", nodata=-9999), driver="AAIGrid", slack=1e-3)
    save("nan.asc", dataset(nodata=float("nan"), values=HILL), driver="AAIGrid", slack=1e-4)
    tall = np.tile(HILL, (8, 1)) * 20
    for name, crs, at in [("degrees", "EPSG:4269", degrees), ("utm", "EPSG:26910", (500025, 30, 0, 5000025, 0, -30))]:
        made = dataset("int16", crs, at, nodata=-32767, values=tall)
        save(f"{name}.dem", made, driver="USGSDEM", place=1)
    save("fine.dem", dataset("int16", "EPSG:4269", degrees), ["ZRESOLUTION=2"], "USGSDEM")
    tile = (-71 - 1 / 2400, 1 / 1200, 0, -33 + 1 / 2400, 0, -1 / 1200)
    made = dataset("int16", "EPSG:4326", tile, -32768, values=np.resize(HILL, (1201, 1201)))
    save("S34W071.hgt", made, driver="SRTMHGT", place=1)
    for driver, name in [("PNG", "a.png"), ("PNM", "a.pgm")]:
        save(name, dataset("uint16", None, None), driver=driver)
    for driver, name in [("BMP", "a.bmp"), ("PNM", "a.ppm"), ("JPEG", "a.jpg"), ("WEBP", "a.webp")]:
        slack = 2 if driver in ("JPEG", "WEBP") else 0
        save(name, dataset("uint8", None, None, bands=3), driver=driver, band=3, slack=slack)
    made = dataset("uint8", None, None)
    made.SetMetadataItem("EXIF_Orientation", "3")
    save("turned.jpg", made, driver="JPEG", slack=2)
    save("clear.webp", dataset("uint8", None, None, bands=4, values=HILL + 1), ["LOSSLESS=YES"], "WEBP")


def sidecars():
    gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO")
    for name, driver, kind in [("tif", "GTiff", "float32"), ("png", "PNG", "uint16"), ("8.png", "PNG", "uint8")]:
        gdal.GetDriverByName(driver).CreateCopy(f"msk.{name}", dataset(kind))
        made = gdal.Open(f"msk.{name}")
        made.CreateMaskBand(gdal.GMF_PER_DATASET)
        made.GetRasterBand(1).GetMaskBand().WriteArray((HILL > 20) * 255)
        made = None
        record(f"msk.{name}", place=1)
    made = dataset("uint16", "EPSG:27700", (400000, 30, 0, 300000, 0, -20), nodata=9)
    made.GetRasterBand(1).SetScale(0.05)
    made.GetRasterBand(1).SetOffset(-400)
    made.GetRasterBand(1).SetUnitType("ft")
    save("aux.tif", made, ["PROFILE=BASELINE"], place=15, unit=0.3048)
    save("aux.png", made, driver="PNG", place=15, unit=0.3048)
    # A file opened only for reading takes its edits in the sidecar, where they override its tags.
    gdal.GetDriverByName("GTiff").CreateCopy("overridden.tif", dataset("int16", nodata=7))
    made = gdal.Open("overridden.tif")
    made.SetGeoTransform((300000, 10, 0, 4000000, 0, -10))
    made.SetSpatialRef(system("EPSG:32633"))
    made.GetRasterBand(1).SetNoDataValue(int(made.ReadAsArray()[0, 0]))
    made = None
    record("overridden.tif", place=1)
    low = dataset("uint16", values=HILL * 9, nodata=65535)
    save("world.png", low, ["WORLDFILE=YES"], "PNG", place=1, unit=1)
    save("world.jpg", dataset("uint8"), ["WORLDFILE=YES"], "JPEG", place=1, slack=2)
    save("world.bmp", dataset("uint8"), ["WORLDFILE=YES"], "BMP", place=1)
    keywords = {
        "utm": ("UTM\nZone 10\nDatum NAD83\nUnits METERS\nParameters", UTM),
        "south": ("UTM\nZone 33\nYshift 10000000\nDatum WGS84\nUnits METERS\nParameters", UTM),
        "degrees": ("GEOGRAPHIC\nDatum WGS84\nUnits DD\nParameters", (7, 0.001, 0, 46, 0, -0.001)),
        "albers": (
            "ALBERS\nDatum NAD83\nUnits METERS\nParameters\n29 30 0.0 /* 1st\n45 30 0.0 /* 2nd\n"
            "-96 0 0.0 /* meridian\n23 0 0.0 /* origin\n0.0 /* easting\n0.0 /* northing",
            (-900000, 30, 0, 800000, 0, -30),
        ),
        "transverse": (
            "TRANSVERSE\nDatum WGS84\nUnits FEET\nParameters\n0.9999\n-1 30 0.0\n40 0 0.0\n700.0\n50.0",
            (90000, 30, 0, 80000, 0, -30),
        ),
    }
    for name, (text, transform) in keywords.items():
        gdal.GetDriverByName("AAIGrid").CreateCopy(f"arc-{name}.asc", dataset("int16", None, transform))
        with open(f"arc-{name}.prj", "w") as out:
            out.write(f"Projection {text}\n")
        record(f"arc-{name}.asc", place=2)


def grids():
    for kind in ["uint8", "int16", "uint16", "int32", "uint32", "float32"]:
        save(f"{kind}.bil", dataset(kind, nodata=255), driver="EHdr", place=1)
    save("floats.flt", dataset(nodata=-9999), driver="EHdr", place=1)
    save("colour.bil", dataset("uint8", bands=3), driver="EHdr", band=2)
    kinds = ["uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"]
    for kind, order in itertools.product(kinds, ["BSQ", "BIL", "BIP"]):
        made = dataset(kind, "EPSG:32733", nodata=255, bands=3)
        save(f"envi-{kind}-{order}.img", made, [f"INTERLEAVE={order}"], "ENVI", place=1)
    degrees = (7, 0.001, 0, 46, 0, -0.001)
    save("envi-added.dat", dataset(crs="EPSG:4326", transform=degrees), ["SUFFIX=ADD"], "ENVI", place=1)
    save("envi-laea.raw", dataset(crs="EPSG:3035", transform=(4e6, 30, 0, 3e6, 0, -30)), driver="ENVI", place=1)
    for name, made in [("utm", dataset(crs="EPSG:32733")), ("degrees", dataset(crs="EPSG:4326", transform=degrees))]:
        gdal.GetDriverByName("ENVI").CreateCopy(f"old-{name}.dat", made)
        with open(f"old-{name}.hdr") as header:
            text = re.sub("coordinate system string.*", "", header.read())
        with open(f"old-{name}.hdr", "w") as out:
            out.write(text.replace("byte order = 0", "byte order = 1"))
        np.fromfile(f"old-{name}.dat", "<f4").astype(">f4").tofile(f"old-{name}.dat")
        record(f"old-{name}.dat", place=1)
    for level, rows, cols, south in [(0, 121, 121, -34), (0, 121, 121, 40), (1, 1201, 1201, 43)]:
        across, down = 1 / (cols - 1), 1 / (rows - 1)
        tile = (-71 - across / 2, across, 0, south + 1 + down / 2, 0, -down)
        made = dataset("int16", "EPSG:4326", tile, -32767, values=np.resize(HILL * 9 - 300, (rows, cols)))
        save(f"{south}.dt{level}", made, driver="DTED", place=1)
    for n, options in enumerate([[], ["COLUMN_SEPARATOR=,", "ADD_HEADER_LINE=YES"], ["COLUMN_SEPARATOR=;"]]):
        save(f"points-{n}.xyz", dataset(crs=None), options, "XYZ", cell=[30, 20])
    thirds = (7, 1 / 3600, 0, 46, 0, -1 / 3600)
    save("points-degrees.xyz", dataset(crs=None, transform=thirds), driver="XYZ")
    with open("grass.asc", "w") as out:
        out.write("north: 5001060\nsouth: 5000000\neast: 502250\nwest: 500000\nrows: 53\ncols: 75\nnull: -1\n")
        np.savetxt(out, np.where(HILL > 100, -1, HILL), "%.3f")
    record("grass.asc", cell=[30, 20])


def long_tail():
    made = dataset(transform=(500000, 30, 0, 5000000, 0, -30), nodata=-9999)
    for name, driver, word in [
        ("a.nc", "netCDF", "NetCDF"), ("a.img", "HFA", "ERDAS"), ("a.gpkg", "GPKG", "GeoPackage"),
        ("a.grd", "GS7BG", "Surfer"), ("text.grd", "GSAG", "Surfer"), ("a.rst", "RST", "GDAL"),
        ("a.lbl", "ISIS3", "planetary"), ("r.grd", "RRASTER", "GDAL"), ("a.ers", "ERS", "GDAL"),
        ("zmap.dat", "ZMap", "ZMap"), ("a.bt", "BT", "GDAL"),
    ]:
        save(name, made, driver=driver, refused=word, gdal=True, slack=1e-3)
    gdal.GetDriverByName("netCDF").CreateCopy("two.nc", dataset(bands=2))
    record('NETCDF:two.nc:Band1', refused="NetCDF", gdal=True)
    os.rename("NETCDF:two.nc:Band1.f64", "two.nc.f64")
    forms[-1]["name"] = "two.nc"


for write in [storage, voids, units, places, other_formats, sidecars, grids, long_tail]:
    write()
with open("forms.json", "w") as out:
    json.dump(forms, out)
